"""Between the values that a witness's rules see and those of the library."""

from typing import Any

import numpy as np

from lemmalab.statements.core.sorts import (
    ENNREAL,
    PROP,
    RAT,
    Fin,
    MatrixOf,
    Pair,
    Vector,
    is_number,
    is_point,
    is_tuple,
)
from lemmalab.statements.core.terms import ARROW, Term
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import remembering
from lemmalab.witnesses.grounding.propositions import Prop, certain, leaning, likely, reasons, unknown
from lemmalab.witnesses.grounding.run import NoMeaning, current
from lemmalab.witnesses.numbers.quantity import Grade, Quantity, method
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.symbolic.formula import Formula
from lemmalab.witnesses.symbolic.nodes import Node, constant, substituted
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy
from lemmalab.witnesses.symbolic.translation import NotScalar

_UNDECIDED = "undecided: "
"""Begins the entry among a truth's methods that says why it is not known."""


def as_truth(claim: Prop) -> Truth:
    origin = current().origin
    if not isinstance(claim, Node):
        return Truth(claim, origin)
    why = next(iter(reasons(claim)), "it could not be decided")
    if leaning(claim):
        return Truth(
            None,
            origin.merged(method(why, Grade.CERTIFIED if why == scalars.TIE else Grade.NUMERICAL)),
            likely=True,
        )
    return Truth(None, origin.merged(method(_UNDECIDED + why)))


def causes(truth: Truth) -> list[str]:
    """Why the library could not decide it."""
    return sorted(
        name.removeprefix(_UNDECIDED) for name in truth.origin.methods if name.startswith(_UNDECIDED)
    )


def for_witness(value: Any, sort: Term, carrier: Any) -> Any:
    """A value that rules have no form for stays as it is."""
    if sort == PROP:
        return as_truth(value)
    if sort == ENNREAL and certain(carrier.equal(value, carrier.top())):
        return Quantity.infinity("arithmetic").using(current().origin)
    if is_number(sort) or sort == RAT:
        return scalars.quantity(carrier.number(value)).using(current().origin)
    if sort.is_a(Vector, MatrixOf) or is_tuple(sort) or is_point(sort):
        entries = np.array([scalars.quantity(x) for x in carrier.coordinates(value)], object)
        return (
            entries.reshape(len(carrier.source.listed()), -1)
            if sort.is_a(MatrixOf) and len(entries)
            else entries
        )
    if sort.is_a(Pair):
        return tuple(map(for_witness, value, sort.children, carrier.parts))
    if sort.is_a(ARROW):
        source, target = sort.children
        return lambda x: for_witness(value(for_library(x, source, carrier.source)), target, carrier.target)
    return value


def for_library(value: Any, sort: Term, carrier: Any) -> Any:
    if isinstance(value, Truth):
        current().note(value.origin)
        return (
            value.holds
            if value.holds is not None
            else (likely if value.likely else unknown)("a witness's rule")
        )
    if isinstance(value, Quantity):
        if value.is_infinite:
            return carrier.top()
        return int(value) if sort.is_a(Fin) else carrier.of_number(scalars.scalar_of(value))
    if isinstance(value, int) and sort.is_a(Fin):
        return value
    if isinstance(value, np.ndarray) and hasattr(carrier, "tabulated") and carrier.source.size is not None:
        return _of_array(value, carrier)
    if isinstance(value, Formula):
        return remembering(lambda x: _formula_at(value, x, carrier))
    if isinstance(value, tuple) and sort.is_a(Pair):
        return tuple(map(for_library, value, sort.children, carrier.parts))
    if callable(value) and sort.is_a(ARROW):
        source, target = sort.children
        return remembering(
            lambda x: for_library(value(for_witness(x, source, carrier.source)), target, carrier.target)
        )
    raise NoMeaning(f"a witness's {type(value).__name__} has no meaning for the library")


def _of_array(entries: Any, carrier: Any) -> Any:
    if not isinstance(entries, np.ndarray):
        return scalars.scalar_of(entries)
    values = [_of_array(entry, carrier.target) for entry in entries]
    if carrier.source.elements() is not None:
        return carrier.tabulated(values)
    run = current()
    run.horizon = max(run.horizon, len(values))
    return lambda n: 0 if scalars.at_most(len(values), n) is True else values[scalars.whole(n)]


def _formula_at(formula: Formula, point: Any, carrier: Any) -> Any:
    places = dict(
        zip(map(str, formula.symbols), map(constant, carrier.source.coordinates(point)), strict=True)
    )
    try:
        entries = substituted(map(node_of_sympy, formula.entries.flat), places)
    except NotScalar as error:
        raise NoMeaning(str(error)) from None
    return carrier.target.assembled(map(scalars.plain, entries))
