"""Where each declaration goes: in a plain Lake project, or in a Prove2Me workspace."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from lemmalab.lean_bridge.printing.library import SORRY, Unit
from lemmalab.lean_bridge.printing.names import file_stem, fingerprint
from lemmalab.lean_bridge.project.manifest import LayoutName, Pin


@dataclass(frozen=True)
class Layout:
    pin: Pin
    lakefile: str
    libraries: tuple[str, ...]
    sorry: str
    documented: bool
    """Prove2Me drops a theorem that has a docstring."""
    definitions: Callable[[str], str]
    """The module for a namespace's definitions. The others take a theorem's full name."""
    theorem: Callable[[str], str]
    disproof: Callable[[str], str]


def _nested(name: str) -> str:
    parts = [file_stem(part) for part in name.split(".") if part]
    capitalised = (re.sub("^(?![A-Z])", "N", part[0].upper() + part[1:]) for part in parts)
    return portable(".".join(["Statements", *capitalised]))


def portable(module: str) -> str:
    """Lean refuses a module that has one of Windows' device names among its parts."""
    return re.sub(r"(?i)\b(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9])\b", r"\1_", module)


def _slug(name: str) -> str:
    return file_stem(name.replace(".", "_"), 180)


def solution_module(name: str) -> str:
    return f"Solutions.Sol_{_slug(name)}"


LAYOUTS: dict[LayoutName, Layout] = {
    "lake": Layout(
        Pin(toolchain="leanprover/lean4:v4.33.0", mathlib="v4.33.0"),
        "lakefile.toml",
        ("Statements",),
        SORRY,
        documented=True,
        definitions=lambda namespace: _nested(f"{namespace}.Defs"),
        theorem=_nested,
        disproof=lambda name: _nested(f"{name}_false"),
    ),
    "prove2me": Layout(
        Pin(toolchain="leanprover/lean4:v4.33.1", mathlib="0df444a360ea"),
        "lakefile.lean",
        ("Definitions", "Theorems", "Solutions"),
        " := by sorry",
        documented=False,
        definitions=lambda namespace: f"Definitions.Def_{_slug(namespace or 'Root')}",
        theorem=lambda name: f"Theorems.Thm_{_slug(name)}",
        disproof=solution_module,
    ),
}


def path_of(module: str) -> str:
    return re.sub("[«»]", "", module).replace(".", "/") + ".lean"


def module_of(path: str) -> str:
    return path.removesuffix(".lean").replace("/", ".")


def unclaimed(module: str, owner: str, owners: dict[str, str]) -> str:
    """Some file systems ignore case, so a module whose name is taken but for case gets a suffix."""
    if owners.setdefault(module.lower(), owner) == owner:
        return module
    return unclaimed(f"{module}_{fingerprint(owner)[:6]}", owner, owners)


def hosts(definitions: Mapping[str, Unit]) -> dict[str, str]:
    """For each namespace, the one whose file holds it. Those that need each other have to share a file."""
    needs: dict[str, set[str]] = {}
    for unit in definitions.values():
        needs.setdefault(unit.namespace, set()).update(definitions[name].namespace for name in unit.uses)

    @cache
    def reach(start: str) -> set[str]:
        found, pending = {start}, [start]
        while pending:
            pending += (new := needs[pending.pop()] - found)
            found |= new
        return found

    return {start: min(other for other in reach(start) if start in reach(other)) for start in needs}
