"""Models of a type variable: concrete types that have all of its classes, with their standard instances."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import Notion, Var
from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices, Impossible
from lemmalab.witnesses.domains.domain import Raw
from lemmalab.witnesses.domains.sizes import MAX_DIMENSION
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.meanings import import_all
from lemmalab.witnesses.grounding.run import NoMeaning, current


@dataclass(frozen=True)
class Model:
    """A type, or one for each of some sizes."""

    pattern: str
    """As Lean writes it, with {} for the size."""
    carrier: Callable[[int], Carrier]
    classes: Callable[[int], frozenset[str]]
    """Without the type itself, as in "Field" or "Module ℝ".

    A class that it lacks here is only a missed chance.
    """
    sizes: Sequence[int] = (0,)
    rank: int = 0
    """Lower ones are tried first."""
    only_for: frozenset[str] = frozenset()
    """If there are any, it is tried only for a variable that asks for one of these classes."""


MODELS: list[Model] = []
_WITHOUT_STRUCTURE = {"DecidableEq", "BEq", "LawfulBEq", "Inhabited", "Nonempty", "Nontrivial", "Countable"}
"""Only the size of such a type matters, so that one infinite model is enough."""
CHECKED_CLASSES: dict[str, Notion] = {}
"""No model lists these. Each is a notion that is worked out on the model."""

SELECTIONS: list[Callable[[Var, Goal], Mapping[str, Sequence[int]]]] = []
"""Each gives the patterns and sizes to try for a variable, where the goal shows which ones suit it."""


def _models() -> list[Model]:
    import_all(f"{__package__}.sorts")
    return sorted(MODELS, key=lambda model: model.rank)


def _wanted(variable: Var) -> set[str]:
    """Its classes, with any other type variable in them replaced by that one's model."""
    run = current()
    return {
        " ".join([name, *(run.lookup(word).name if word in run.type_variables else word for word in words)])
        for name, *words in map(str.split, variable.classes)
        if name not in CHECKED_CLASSES
    }


def _unmet(variable: Var, carrier: Carrier) -> list[str]:
    """Those of its `CHECKED_CLASSES` that the carrier is not shown to have."""
    claims = {name: CHECKED_CLASSES[name](variable) for name in variable.classes if name in CHECKED_CLASSES}
    return [name for name, claim in claims.items() if evaluated(claim, {variable.name: carrier}) is not True]


def _selected(variable: Var, wanted: set[str], goal: Goal | None) -> list[tuple[Model, list[int]]]:
    models = {model.pattern: model for model in _models()}
    return [
        (models[pattern], fitting)
        for select in SELECTIONS
        for pattern, sizes in (select(variable, goal) if goal else {}).items()
        if (fitting := [n for n in sizes if wanted <= models[pattern].classes(n)])
    ]


def chosen_model(variable: Var, choices: Choices) -> tuple[Carrier, str]:
    wanted = _wanted(variable)
    fitting = _selected(variable, wanted, choices.goal) or [
        (model, sizes)
        for model in _models()
        if not model.only_for or not model.only_for.isdisjoint(wanted)
        if (sizes := [n for n in model.sizes if wanted <= model.classes(n)])
    ]
    if wanted <= _WITHOUT_STRUCTURE:
        fitting = [(model, sizes) for model, sizes in fitting if model.pattern in ("Fin {}", "ℕ")]
    if not fitting:
        known = set().union(*(model.classes(size) for model in _models() for size in model.sizes))
        if wanted <= known and any(" " in name for name in variable.classes):
            raise Impossible
        raise NoMeaning(f"no model of {variable.name} has {', '.join(sorted(wanted - known or wanted))}")
    model, sizes = choices.option(f"model of {variable.name}", fitting)
    size = choices.size(f"size of {variable.name} as {model.pattern}", sizes[: MAX_SIZE + 1])
    choices.sizes += [size] if len(model.sizes) > 1 else []
    choices.shapes.add(f"{variable.name} as {model.pattern.format('n')}")
    choices.require(not _unmet(variable, model.carrier(size)))
    return model.carrier(size), model.pattern.format(size)


def named_model(variable: Var, raw: Raw) -> Carrier:
    for model in _models():
        found = re.fullmatch(
            re.escape(model.pattern).replace(r"\{\}", r"(\d{1,5})"), " ".join(str(raw).split())
        )
        if found and (size := int(found[1]) if found.groups() else 0) <= MAX_DIMENSION:
            if lacking := _wanted(variable) - model.classes(size) or _unmet(variable, model.carrier(size)):
                raise InputError(f"{raw} is not known to have {', '.join(sorted(lacking))}")
            return model.carrier(size)
    wanted = _wanted(variable)
    fitting = (model for model in _models() if not model.only_for or not model.only_for.isdisjoint(wanted))
    raise InputError(f"expected a type, such as {', '.join(model.pattern.format('n') for model in fitting)}")


@cache
def classes(text: str) -> frozenset[str]:
    """From names between white space. A name with arguments has them after a colon, as in Module:ℝ."""
    return frozenset(name.replace(":", " ") for name in text.split())
