"""Versions of Lean and Mathlib: the pin that a project gets, and what its Mathlib calls our imports."""

import re
from collections.abc import Iterable, Sequence

from lemmalab.lean_bridge.printing import mathlib as modules
from lemmalab.lean_bridge.printing.library import Unit
from lemmalab.lean_bridge.project.manifest import LayoutName, Pin
from lemmalab.lean_bridge.project.skeleton import mathlib_imports
from lemmalab.statements.core.errors import InputError

NO_MATHLIB = "none"
PROVE2ME_DEFAULT = "0df444a360eaa60ab8c11dca51a86af692955474"
PROVE2ME_ENVIRONMENTS = {
    "v4.33.1": PROVE2ME_DEFAULT,
    "v4.30.0": "c5ea00351c28e24afc9f0f84379aa41082b1188f",
    "v4.29.0-rc3": "777aaa61dcd2a1258d2b4962dbe983ede4d23b2e",
}
"""The commit of Mathlib that goes with each release of Lean there."""

_RELEASE = re.compile(r"v?(\d+)\.(\d+)\.(\d+)(?:-rc(\d+))?")
_ORDER_HOLDS_FROM = "v4.33.0"
"""`import_order.txt` describes this Mathlib. An older one is given every import."""
# A module, the first release whose tag has it, and its name before that. None means that it had none.
_ARRIVALS = {
    "Mathlib.Algebra.Order.Archimedean.Real.Basic": ("v4.31.0-rc1", "Mathlib.Data.Real.Archimedean"),
    "Mathlib.Analysis.Real.Sqrt": ("v4.31.0-rc1", "Mathlib.Data.Real.Sqrt"),
    "Mathlib.Order.Lattice.Nat": ("v4.31.0", "Mathlib.Data.Nat.Lattice"),
    "Mathlib.Probability.BrownianMotion.Basic": ("v4.31.0-rc2", None),
    "Mathlib.Probability.Distributions.Gaussian.Multivariate": ("v4.29.0-rc7", None),
    "Mathlib.Probability.Distributions.Poisson.Basic": (
        "v4.29.0-rc5",
        "Mathlib.Probability.Distributions.Poisson",
    ),
}


def chosen_pin(current: Pin, layout: LayoutName, toolchain: str | None, mathlib: str | None) -> Pin:
    for option, value in (("--toolchain", toolchain), ("--mathlib", mathlib)):
        if value is not None and not re.fullmatch(r"\w[\w./:+-]*", value, re.ASCII):
            raise InputError(f"{option}: {value!r} is not the name of a version")
    if toolchain is not None and mathlib is None and current.mathlib is not None:
        # Mathlib has a tag for each release of Lean, and a branch `stable`.
        mathlib = _tag(toolchain.rpartition(":")[2])
        if not (_RELEASE.fullmatch(mathlib) or mathlib == "stable"):
            raise InputError(f"--toolchain: Mathlib has no tag for {toolchain}, so give --mathlib too")
        if layout == "prove2me":
            mathlib = PROVE2ME_ENVIRONMENTS.get(mathlib, mathlib)
    origin, colon, release = (toolchain or current.toolchain).rpartition(":")
    revision = None if mathlib == NO_MATHLIB else mathlib or current.mathlib
    return Pin(toolchain=origin + colon + _tag(release), mathlib=revision and _tag(revision))


def prove2me_environment(pin: Pin) -> str | None:
    """The whole commit, if the pin is one of Prove2Me's."""
    revision = pin.mathlib or NO_MATHLIB
    known = PROVE2ME_ENVIRONMENTS.items()
    return next((commit for tag, commit in known if revision == tag or commit.startswith(revision)), None)


def imports_under(pin: Pin, units: Sequence[Unit], inherited: Sequence[Unit] = ()) -> list[str]:
    """The Mathlib modules that a file of these units imports, as the pinned Mathlib names them."""
    if pin.mathlib is None:
        return []
    if not _is_before(pin, _ORDER_HOLDS_FROM):
        return mathlib_imports(units, inherited)
    needed = {modules.BASE, *(module for unit in units for module in unit.imports)}
    return sorted(_name_under(pin, module) or module for module in needed)


def lacking(pin: Pin, units: Iterable[Unit]) -> list[str]:
    """The modules that the units need and that the pinned Mathlib is too old to have."""
    return sorted({module for unit in units for module in unit.imports if _name_under(pin, module) is None})


def _name_under(pin: Pin, module: str) -> str | None:
    return _ARRIVALS[module][1] if module in _ARRIVALS and _is_before(pin, _ARRIVALS[module][0]) else module


def _tag(version: str) -> str:
    return "v" + version.removeprefix("v") if _RELEASE.fullmatch(version) else version


def _is_before(pin: Pin, release: str) -> bool:
    """A toolchain that is not a release counts as the newest."""
    return _rank(pin.toolchain.rpartition(":")[2]) < _rank(release)


def _rank(release: str) -> list[float]:
    found = _RELEASE.fullmatch(release)
    return [float(part or "inf") for part in (found.groups() if found else [None])]
