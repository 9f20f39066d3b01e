"""Write milestones as a Lake project, over whatever an earlier run and the user left there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmalab.lean_bridge.disproof import scalar as disproof
from lemmalab.lean_bridge.printing.library import Library, Unit, closure
from lemmalab.lean_bridge.printing.names import prose, qualified
from lemmalab.lean_bridge.project import prove2me
from lemmalab.lean_bridge.project.configuration import configure, lakefile_in, pin_in
from lemmalab.lean_bridge.project.findings import Refutation, commentary, repair_of, repairs_among
from lemmalab.lean_bridge.project.headers import as_module, is_module, needed_as_modules, without_comments
from lemmalab.lean_bridge.project.layouts import LAYOUTS, hosts, module_of, path_of, portable, unclaimed
from lemmalab.lean_bridge.project.manifest import (
    Entry,
    LayoutName,
    Manifest,
    Pin,
    State,
    load_manifest,
)
from lemmalab.lean_bridge.project.merging import Revisions
from lemmalab.lean_bridge.project.pins import (
    NO_MATHLIB,
    chosen_pin,
    imports_under,
    lacking,
    prove2me_environment,
)
from lemmalab.lean_bridge.project.skeleton import lean_file
from lemmalab.lean_bridge.project.statuses import keeping_statuses, stored_states
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.files import locked
from lemmalab.statements.core.logic import Not


@dataclass
class Project:
    folder: Path
    milestones: Sequence[Milestone]
    manifest: Manifest
    library: Library = field(default_factory=Library)
    disproofs: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By id: the file, and the full name of the negated theorem."""
    notices: list[str] = field(default_factory=list)
    """What the user should know about changed statements and their own edits."""

    @property
    def states(self) -> dict[str, State]:
        """What Lean last said of each milestone, where nothing has changed since."""
        return stored_states(self.folder, {m.id: self.library.digest(m) for m in self.milestones})


def write_project(
    milestones: Sequence[Milestone],
    folder: Path,
    *,
    refutations: Mapping[str, Refutation | None] | None = None,
    relatives: Sequence[Milestone] = (),
    layout: LayoutName | None = None,
    toolchain: str | None = None,
    mathlib: str | None = None,
) -> Project:
    """`refutations` are by id: None withdraws an earlier one, and an id that is left out keeps its own.

    Repairs are looked for among `relatives` too. The layout and the pin default to the folder's.
    """
    with locked(folder):
        project = Project(folder, milestones, _manifest(folder, layout, toolchain, mathlib))
        writer = _Writer(project)
        writer.plan_entries(refutations or {})
        writer.plan_definitions()
        repairs = repairs_among([*milestones, *relatives])
        for milestone in milestones:
            writer.plan_theorem(milestone, repair_of(milestone, repairs))
            writer.plan_disproof(milestone)
        writer.write()
    return project


def _manifest(
    folder: Path, layout: LayoutName | None, toolchain: str | None, mathlib: str | None
) -> Manifest:
    chosen = layout or "lake"
    reject_unknown_keys([chosen], LAYOUTS, "layout")
    manifest = load_manifest(folder) or Manifest(layout=chosen, pin=pin_in(folder, LAYOUTS[chosen].pin))
    if layout not in (None, manifest.layout):
        raise InputError(f"--layout: {folder} holds a {manifest.layout} project, so choose another --out")
    if lakefile_in(folder, besides=manifest.generated):
        # The user's own project decides its versions, and may have moved on.
        found = pin_in(folder, manifest.pin)
        manifest.pin = Pin(toolchain=found.toolchain, mathlib=manifest.pin.mathlib and found.mathlib)
    manifest.pin = chosen_pin(manifest.pin, manifest.layout, toolchain, mathlib)
    return manifest


class _Writer:
    """Every file is planned before any is written, so that bad input changes nothing."""

    def __init__(self, project: Project) -> None:
        self.project, self.manifest, self.library = project, project.manifest, project.library
        self.layout = LAYOUTS[self.manifest.layout]
        self.files: dict[str, tuple[str, list[str]]] = {}
        """By path: the text, and the parts of it that carry its meaning."""
        self.changed: dict[str, str] = {}
        """By path: the id of a statement that is not what it was."""
        self.outdated: list[str] = []
        """Disproofs of statements that have changed, or are no longer refuted."""
        self.modules: dict[str, str] = {}
        """That of each definition."""
        self.owners = {
            portable(module_of(entry.file)).lower(): id for id, entry in self.manifest.theorems.items()
        }

    def plan_entries(self, refutations: Mapping[str, Refutation | None]) -> None:
        entries = self.manifest.theorems
        for milestone in self.project.milestones:
            theorem, digest = self.library.theorem(milestone), self.library.digest(milestone)
            module = self.layout.theorem(theorem.full_name)
            file = path_of(unclaimed(module + "_" * module.endswith(".Defs"), milestone.id, self.owners))
            entry = Entry(name=theorem.full_name, file=file, digest=digest, uses=theorem.uses)
            earlier = entries.get(milestone.id, entry)
            earlier.file = portable(earlier.file)
            if (earlier.digest, earlier.file) == (digest, file):
                entry = earlier
            else:
                self.changed[file] = milestone.id
                self.outdated += filter(None, [earlier.disproof])
            if earlier.file != file and (self.project.folder / earlier.file).exists():
                self.project.notices.append(
                    f"{milestone.id} has a new name. {earlier.file} is left as it was."
                )
            refutation = refutations.get(milestone.id, entry.refutation)
            if entry.refutation and not refutation:
                self.project.notices.append(
                    f"{milestone.id} is no longer refuted: its counterexample is withdrawn."
                )
            # A disproof that is planned again stays.
            self.outdated += filter(None, [entry.disproof])
            entry.refutation, entry.disproof = refutation, None
            entries[milestone.id] = entry

    def plan_definitions(self) -> None:
        """Those of earlier runs stay for as long as one of their theorems needs them."""
        known = self.manifest.definitions | self.library.definitions
        altered = {name for name, old in self.manifest.definitions.items() if old.code != known[name].code}
        needed: set[str] = set()
        for entry in self.manifest.theorems.values():
            under = {unit.full_name for unit in closure(entry.uses, known)}
            needed |= under
            if under & altered:
                # A theorem that is not regenerated now still changes with a definition that is.
                entry.status = None
        # Starting from the old order keeps each definition in its place among the user's additions.
        ordered = closure([name for name in known if name in needed], known)
        self.manifest.definitions = {unit.full_name: unit for unit in ordered}
        host = hosts(self.manifest.definitions)
        grouped: dict[str, list[Unit]] = {}
        for unit in ordered:
            namespace = host[unit.namespace]
            module = unclaimed(self.layout.definitions(namespace), f"namespace {namespace}", self.owners)
            self.modules[unit.full_name] = module
            grouped.setdefault(module, []).append(unit)
        for module, units in grouped.items():
            title = f"Definitions for {qualified(host[units[0].namespace]) or 'these statements'}"
            self._plan(module, units, comment=["# " + prose(title), "Generated by lemmalab."])
            if self.manifest.layout == "prove2me":
                item = prove2me.definition_json(
                    module, title, self._text(module, units, ""), self.manifest.pin
                )
                self.files[prove2me.path_for(module)] = item, []

    def plan_theorem(self, milestone: Milestone, repair: Milestone | None) -> None:
        theorem, entry = self.library.theorem(milestone), self.manifest.theorems[milestone.id]
        module, comment = module_of(entry.file), commentary(milestone, entry.refutation, repair)
        self._plan(module, [theorem], self.layout.sorry, comment)
        if absent := lacking(self.manifest.pin, self.library.units(milestone)):
            self.project.notices.append(
                f"{milestone.id} will not build: the pinned Mathlib has no {absent[0]}."
            )
        if self.manifest.layout == "prove2me":
            text = self._text(module, [theorem], self.layout.sorry)
            self.files[prove2me.path_for(module)] = (
                prove2me.theorem_json(milestone, self.library, text, self.manifest.pin),
                [],
            )

    def plan_disproof(self, milestone: Milestone) -> None:
        entry = self.manifest.theorems[milestone.id]
        if entry.refutation is None:
            return
        *definitions, theorem = self.library.units(milestone)
        names, with_mathlib = (
            [qualified(unit.full_name) for unit in definitions],
            bool(self.manifest.pin.mathlib),
        )
        if attempt := disproof.attempt(milestone.statement, entry.refutation.instance, names, with_mathlib):
            negated = self._negated(milestone, theorem, attempt)
            module = unclaimed(self.layout.disproof(entry.name), f"disproof {milestone.id}", self.owners)
            self._plan(module, [negated], attempt.proof)
            entry.disproof = path_of(module)
            self.project.disproofs[milestone.id] = entry.disproof, negated.full_name

    def _negated(self, milestone: Milestone, theorem: Unit, attempt: disproof.Attempt) -> Unit:
        is_solution = self.manifest.layout == "prove2me"
        name, summary = "solution" if is_solution else f"{theorem.name}_false", f"`{theorem.name}` is false."
        unit = self.library.proposition(Not(milestone.statement), theorem.namespace, name, summary)
        if is_solution:
            own = [qualified(theorem.namespace)] if unit.uses and theorem.namespace else []
            unit = replace(unit, namespace="", opens=(*unit.opens, *own))
        return replace(unit, imports=unit.imports + attempt.imports, preface=unit.preface + attempt.preface)

    def _plan(self, module: str, units: Sequence[Unit], proof: str = "", comment: Sequence[str] = ()) -> None:
        self.files[path_of(module)] = self._text(module, units, proof, comment), [unit.code for unit in units]

    def _text(self, module: str, units: Sequence[Unit], proof: str, comment: Sequence[str] = ()) -> str:
        uses = [name for unit in units for name in unit.uses if self.modules[name] != module]
        external = imports_under(self.manifest.pin, units, closure(uses, self.manifest.definitions))
        is_bare = self.manifest.pin.mathlib is None
        if is_bare and (needy := next((unit for unit in units if unit.imports), None)):
            raise InputError(f"--mathlib {NO_MATHLIB}: {needy.full_name} needs {needy.imports[0]}")
        return lean_file(
            units,
            imports=[*external, *sorted({self.modules[name] for name in uses})],
            proofs={units[-1].full_name: proof},
            comment=comment,
            documented=self.layout.documented or not proof,
            without_mathlib=is_bare,
        )

    def write(self) -> None:
        folder, generated, notices = self.project.folder, self.manifest.generated, self.project.notices
        revisions = Revisions(folder, generated, notices)
        for file in [file for file in generated if portable(file) != file]:
            revisions.move(file, portable(file))
        if self.manifest.layout == "lake":
            self._make_modules(revisions)
        elif self.manifest.pin.mathlib and prove2me_environment(self.manifest.pin) is None:
            notices.append(
                f"Mathlib {self.manifest.pin.mathlib} is not that of a known Prove2Me environment."
            )
        reworded = [file for file, (text, _) in self.files.items() if _is_reworded(generated.get(file), text)]
        with keeping_statuses(folder, self.manifest, reworded):
            for file, (text, essentials) in self.files.items():
                news = f"The statement of {self.changed[file]} has changed." if file in self.changed else ""
                revisions.update(file, text, essentials, news)
        for file in sorted(set(map(portable, self.outdated)) - self.files.keys()):
            revisions.remove(file)
            if (folder / file).exists():
                notices.append(f"The disproof in {folder / file} is out of date, and is kept for your edits.")
        try:
            configure(self.manifest, revisions)
        finally:
            # Files that the manifest does not record would pass for the user's, and never be updated.
            self.manifest.save(folder)

    def _make_modules(self, revisions: Revisions) -> None:
        generated, planned = self.manifest.generated, {file: text for file, (text, _) in self.files.items()}
        for file in sorted(needed_as_modules(self.project.folder, {*generated, *planned}, planned)):
            if file in generated:
                revisions.make_module(file)
            # A file that the user made a `module` keeps the header that they gave it.
            if file in planned and (file not in generated or is_module(generated[file])):
                self.files[file] = as_module(planned[file]), self.files[file][1]


def _is_reworded(old: str | None, new: str) -> bool:
    return old is not None and old != new and without_comments(old).split() == without_comments(new).split()
