"""Look notions up by their Lean constant.

Every notion that a module of this package declares is in the index. By default its `name` is its
constant, and its parameters are that constant's explicit arguments in order, proofs left out.
Parameters that are types and are left over follow from the type of the whole application.

`reads` replaces the default by any number of patterns, each a constant followed by words:

    #x                    an explicit argument, which is the parameter x
    _                     an explicit argument that does not matter
    ℝ   2                 an explicit argument that must be this sort or numeral
    A:=#x                 the implicit argument that Lean calls A
    [MeasurableSpace]:=#x the first instance argument of that class
    [Norm]:=name          that instance must be built on this one, which is scoped and so not standard

A constant may have several readings. The first whose arguments fit, sorts included, is the one.
"""

import pkgutil
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from lemmalab.statements import mathlib
from lemmalab.statements.core import arithmetic, logic, sorts
from lemmalab.statements.core.definitions import Declaration
from lemmalab.statements.core.terms import ARROW, App, Notion


class Reading(NamedTuple):
    notion: Notion
    explicit: tuple[str, ...]
    """The words for the explicit arguments. The constant may take fewer, or be applied to more."""
    named: Mapping[str, str]
    """The word for an implicit argument, by its binder's name or by its class in square brackets."""


@cache
def subjects() -> dict[str, list[Notion]]:
    """The library's notions, by the name of the module that declares them."""
    prefix = f"{mathlib.__name__}."
    walked = sorted(
        found.name.removeprefix(prefix) for found in pkgutil.walk_packages(mathlib.__path__, prefix)
    )
    names = sorted((name for name in walked if name != "index"), key=lambda name: "." in name)
    modules = {"sorts": sorts} | {name: import_module(f"{mathlib.__name__}.{name}") for name in names}
    seen: set[Notion] = set()
    found: dict[str, list[Notion]] = {}
    for name, module in modules.items():
        heads = (value.head if isinstance(value, App) else value for value in vars(module).values())
        declared = [head for head in heads if isinstance(head, Notion) and not is_core(head)]
        found[name] = [notion for notion in dict.fromkeys(declared) if notion not in seen]
        seen.update(declared)
    return found


def is_core(notion: Notion) -> bool:
    """The operators, connectives and function types, which a reader knows by itself."""
    return notion in _core_notions()


@cache
def _core_notions() -> frozenset[Notion]:
    operators = (v for module in (arithmetic, logic) for v in vars(module).values() if isinstance(v, Notion))
    return frozenset(
        {*(notion for notion in operators if notion.result != sorts.TYPE), ARROW, sorts.TYPE.args[0]}
    )


@cache
def _readings() -> Mapping[str, Sequence[Reading]]:
    table = defaultdict(list)
    for notion in (notion for notions in subjects().values() for notion in notions):
        default = [" ".join([notion.name, *(f"#{parameter.name}" for parameter in notion.parameters)])]
        if notion.reads is None and isinstance(notion, Declaration):
            continue
        for pattern in default if notion.reads is None else notion.reads:
            constant, *words = pattern.split()
            named = dict(word.split(":=") for word in words if ":=" in word)
            table[constant].append(Reading(notion, tuple(word for word in words if ":=" not in word), named))
    return dict(table)


def readings_of(constant: str) -> Sequence[Reading]:
    return _readings().get(constant, ())


def known_constants() -> frozenset[str]:
    return frozenset(_readings())


@cache
def _python_names() -> Mapping[Notion, str]:
    modules = (sys.modules[f"{mathlib.__name__}.{name}"] for name in subjects() if name != "sorts")
    named = ((name, value) for module in modules for name, value in vars(module).items() if name[0] != "_")
    known = {notion for notions in subjects().values() for notion in notions}
    heads = ((name, value.head if isinstance(value, App) else value) for name, value in named)
    return {head: name for name, head in reversed(list(heads)) if isinstance(head, Notion) and head in known}


def python_name(notion: Notion) -> str:
    """What its module calls it, or else the last part of its own name."""
    return _python_names().get(notion, notion.name.rpartition(".")[2])
