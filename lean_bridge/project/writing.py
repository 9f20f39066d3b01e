"""Write milestones as a Lake project, over whatever an earlier run and the user left there."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lemmalab.lean_bridge.disproof import scalar as disproof
from lemmalab.lean_bridge.printing.library import Library, Unit, closure
from lemmalab.lean_bridge.printing.names import prose, qualified
from lemmalab.lean_bridge.project import prove2me
from lemmalab.lean_bridge.project.findings import Refutation, commentary, repair_of, repairs_among
from lemmalab.lean_bridge.project.layouts import LAYOUTS, hosts, module_of, path_of, unclaimed
from lemmalab.lean_bridge.project.manifest import (
    Entry,
    LayoutName,
    Manifest,
    Pin,
    State,
    load_manifest,
    read_source,
)
from lemmalab.lean_bridge.project.merging import Revisions
from lemmalab.lean_bridge.project.skeleton import lean_file, mathlib_imports
from lemmalab.lean_bridge.project.statuses import stored_states
from lemmalab.lean_bridge.templating import filled
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.logic import Not

NO_MATHLIB = "none"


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
    refutations: Mapping[str, Refutation] | None = None,
    relatives: Sequence[Milestone] = (),
    layout: LayoutName | None = None,
    toolchain: str | None = None,
    mathlib: str | None = None,
) -> Project:
    """`refutations` are by id, and repairs are looked for among `relatives` too.

    The layout and the pin default to those that the folder already has.
    """
    project = Project(folder, milestones, _manifest(folder, layout, toolchain, mathlib))
    writer = _Writer(project)
    writer.plan_entries(refutations or {})
    writer.plan_definitions()
    repairs = repairs_among([*milestones, *relatives])
    for milestone in milestones:
        writer.plan_theorem(milestone, repair_of(milestone, repairs))
        writer.plan_disproof(milestone)
    writer.plan_configuration()
    writer.write()
    return project


def _manifest(
    folder: Path, layout: LayoutName | None, toolchain: str | None, mathlib: str | None
) -> Manifest:
    for option, value in (("--toolchain", toolchain), ("--mathlib", mathlib)):
        if value is not None and not re.fullmatch(r"\w[\w./:+-]*", value, re.ASCII):
            raise InputError(f"{option}: {value!r} is not the name of a version")
    chosen = layout or "lake"
    reject_unknown_keys([chosen], LAYOUTS, "layout")
    manifest = load_manifest(folder) or Manifest(layout=chosen, pin=LAYOUTS[chosen].pin)
    if layout not in (None, manifest.layout):
        raise InputError(f"--layout: {folder} holds a {manifest.layout} project, so choose another --out")
    if toolchain is not None and mathlib is None and manifest.pin.mathlib is not None:
        # Mathlib has a tag for each release of Lean.
        mathlib = toolchain.rpartition(":")[2]
    revision = None if mathlib == NO_MATHLIB else mathlib or manifest.pin.mathlib
    manifest.pin = Pin(toolchain=toolchain or manifest.pin.toolchain, mathlib=revision)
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
        """Disproofs of statements that have changed."""
        self.modules: dict[str, str] = {}
        """That of each definition."""
        self.owners = {module_of(entry.file).lower(): id for id, entry in self.manifest.theorems.items()}

    def plan_entries(self, refutations: Mapping[str, Refutation]) -> None:
        entries = self.manifest.theorems
        for milestone in self.project.milestones:
            theorem, digest = self.library.theorem(milestone), self.library.digest(milestone)
            module = self.layout.theorem(theorem.full_name)
            file = path_of(unclaimed(module + "_" * module.endswith(".Defs"), milestone.id, self.owners))
            entry = Entry(name=theorem.full_name, file=file, digest=digest, uses=theorem.uses)
            earlier = entries.get(milestone.id, entry)
            if (earlier.digest, earlier.file) == (digest, file):
                entry = earlier
            else:
                self.changed[file] = milestone.id
                self.outdated += filter(None, [earlier.disproof])
            if earlier.file != file and (self.project.folder / earlier.file).exists():
                self.project.notices.append(
                    f"{milestone.id} has a new name. {earlier.file} is left as it was."
                )
            entry.refutation = refutations.get(milestone.id, entry.refutation)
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
                item = prove2me.definition_json(module, title, self._text(module, units, ""))
                self.files[prove2me.path_for(module)] = item, []

    def plan_theorem(self, milestone: Milestone, repair: Milestone | None) -> None:
        theorem, entry = self.library.theorem(milestone), self.manifest.theorems[milestone.id]
        module, comment = module_of(entry.file), commentary(milestone, entry.refutation, repair)
        self._plan(module, [theorem], self.layout.sorry, comment)
        if self.manifest.layout == "prove2me":
            text = self._text(module, [theorem], self.layout.sorry)
            self.files[prove2me.path_for(module)] = prove2me.theorem_json(milestone, self.library, text), []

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
        external = mathlib_imports(units, closure(uses, self.manifest.definitions))
        is_bare = self.manifest.pin.mathlib is None
        if is_bare and (needy := next((unit for unit in units if unit.imports), None)):
            raise InputError(f"--mathlib {NO_MATHLIB}: {needy.full_name} needs {needy.imports[0]}")
        return lean_file(
            units,
            imports=[*([] if is_bare else external), *sorted({self.modules[name] for name in uses})],
            proofs={units[-1].full_name: proof},
            comment=comment,
            documented=self.layout.documented or not proof,
            without_mathlib=is_bare,
        )

    def plan_configuration(self) -> None:
        pin, folder = self.manifest.pin, self.project.folder
        # Lake fails on a library that has no folder.
        planned = {path.partition("/")[0] for path in self.files}
        libraries = [name for name in prove2me.LIBRARIES if name in planned or (folder / name).is_dir()]
        lakefile = filled(self.layout.lakefile, mathlib=pin.mathlib, libraries=libraries)
        self.files |= {self.layout.lakefile: (lakefile, []), "lean-toolchain": (pin.toolchain + "\n", [])}
        if read_source(folder / ".gitignore") is None:
            self.files[".gitignore"] = "/.lake\n", []

    def write(self) -> None:
        revisions = Revisions(self.project.folder, self.manifest.generated, self.project.notices)
        for file, (text, essentials) in self.files.items():
            news = f"The statement of {self.changed[file]} has changed." if file in self.changed else ""
            revisions.update(file, text, essentials, news)
        for file in set(self.outdated) - self.files.keys():
            revisions.remove(file)
        self.manifest.save(self.project.folder)
