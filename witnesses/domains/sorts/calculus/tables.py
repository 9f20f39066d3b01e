"""How an interpolating function of several variables is written.

{"through": [{"at": x, "value": y, "gradient": g}, …], "curvature": [μ, L], "extension": "least"}
{"through": [{"at": x, "value": y}, …], "lipschitz": K}
"""

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.domain import Raw, listed, read, table, write
from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.scalars import Rational
from lemmalab.witnesses.library.calculus.classes.envelopes import Coordinates, Sample
from lemmalab.witnesses.library.calculus.classes.interpolants import (
    MOST_COORDINATES,
    MOST_POINTS,
    Curved,
    Lipschitz,
    is_euclidean_map,
)
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.symbolic.nodes import Node

THROUGH = "through"
_EXTENSIONS = {1: "least", -1: "greatest"}


def write_table(function: Curved | Lipschitz) -> Raw:
    def vector(space: Carrier, coordinates: Coordinates) -> Raw:
        return write(space, space.assembled(iter(coordinates)))

    source, target = function.source, function.target
    if isinstance(function, Lipschitz):
        rows = [{"at": vector(source, x), "value": vector(target, y)} for x, y in function.pairs]
        return {THROUGH: rows, "lipschitz": write(REALS, function.limit)}
    rows = [
        {"at": vector(source, x), "value": write(REALS, y), "gradient": vector(source, slope)}
        for x, y, slope in function.samples
    ]
    curvature = [write(REALS, end) for end in (function.floor, function.ceiling)]
    return {THROUGH: rows, "curvature": curvature, "extension": _EXTENSIONS[function.side]}


def read_table(carrier: Functions, raw: Raw) -> Curved | Lipschitz:
    if not is_euclidean_map(carrier):
        raise InputError(
            f"a function through points needs real Euclidean spaces of 1 to {MOST_COORDINATES} dimensions"
        )
    if not 1 <= len(listed(raw[THROUGH])) <= MOST_POINTS:
        raise InputError(f"{THROUGH} takes 1 to {MOST_POINTS} points")
    function = _read_lipschitz(carrier, raw) if "lipschitz" in raw else _read_curved(carrier, raw)
    if not function.is_through_its_samples():
        raise InputError("no function of this class passes through these points")
    return function


def _read_lipschitz(carrier: Functions, raw: Raw) -> Lipschitz:
    rows, limit = table(raw, THROUGH, "lipschitz")
    if _fraction(limit) <= 0:
        raise InputError("lipschitz must be positive")
    entries = (table(row, "at", "value") for row in listed(rows))
    pairs = [(_vector(carrier.source, x), _vector(carrier.target, y)) for x, y in entries]
    return Lipschitz(carrier, pairs, _fraction(limit))


def _read_curved(carrier: Functions, raw: Raw) -> Curved:
    rows, curvature, extension = table({"extension": "least", **raw}, THROUGH, "curvature", "extension")
    floor, ceiling = map(_fraction, listed(curvature, 2))
    side = next((side for side, word in _EXTENSIONS.items() if word == extension), None)
    if carrier.target is not REALS or floor >= ceiling or side is None:
        raise InputError(
            'expected real values, a curvature [μ, L] with μ < L, and the extension "least" or "greatest"'
        )
    entries = (table(row, "at", "value", "gradient") for row in listed(rows))
    samples = [
        Sample(_vector(carrier.source, x), _fraction(y), _vector(carrier.source, g)) for x, y, g in entries
    ]
    return Curved(carrier, samples, floor, ceiling, side)


def _fraction(raw: Raw) -> Rational:
    if not (value := number(raw)).is_exact:
        raise InputError(f"expected a fraction, not {raw}")
    return scalars.rational(value.fraction)


def _vector(space: Carrier, raw: Raw) -> Coordinates:
    coordinates = tuple(space.coordinates(read(space, raw)))
    if any(isinstance(x, Node) for x in coordinates):
        raise InputError(f"expected fractions, not {raw}")
    return coordinates
