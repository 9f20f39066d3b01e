"""Check that the ids that a user's milestones cite are those of milestones."""

from collections.abc import Iterator, Sequence
from itertools import chain

from lemmalab.inputs.files import located
from lemmalab.inputs.user_files import modules_imported
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.errors import reject_unknown_keys
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection


def check_citations(files: Sequence[tuple[str, Collection]]) -> None:
    """An id may be of any of the files, of a module that they import, or of the catalogue."""
    known = _ids([milestone for _, whole in files for milestone in whole.milestones])
    for file, whole in files:
        for milestone in whole.milestones:
            steps = [step.milestone for step in milestone.proof if step.milestone]
            for field, cited in (("depends_on", milestone.depends_on), ("proof", steps)):
                if unknown := [id for id in cited if id not in known]:
                    known |= _ids(list(_elsewhere(unknown)))
                    with located(f"{file}: {milestone.id}: {field}"):
                        reject_unknown_keys(unknown, known, "milestone")


def _ids(milestones: Sequence[Milestone]) -> set[str]:
    """With those of the variants that need no declaring."""
    family = [ancestor for milestone in milestones for ancestor in milestone.lineage]
    variants = [f"{m.id}.without_{name}" for m in family for name in m.hypotheses]
    return {*(m.id for m in family), *variants}


def _elsewhere(ids: Sequence[str]) -> Iterator[Milestone]:
    papers = [collection(name) for name in COLLECTION_NAMES if any(id.startswith(f"{name}.") for id in ids)]
    for value in chain(papers, *(vars(module).values() for module in modules_imported())):
        yield from milestones_in(value)


def milestones_in(value: object) -> list[Milestone]:
    if isinstance(value, Collection):
        return list(value.milestones)
    group = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
    )
    return [member for member in group if isinstance(member, Milestone)]
