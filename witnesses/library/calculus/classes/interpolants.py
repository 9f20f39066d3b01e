"""Functions that are known by their values at finitely many points, and by their class everywhere else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, permutations
from typing import Any, TypeAlias

from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import remembering
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both
from lemmalab.witnesses.grounding.run import NeedsValue
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.library.calculus.analysis.expressions import unknowns_in
from lemmalab.witnesses.library.calculus.classes.envelopes import (
    Coordinates,
    Envelope,
    Sample,
    is_compatible,
    minus,
    scaled,
    square,
)
from lemmalab.witnesses.library.calculus.classes.traits import Trait
from lemmalab.witnesses.library.calculus.maps import is_real_space, is_round
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.numbers.effort import NoMethod

MOST_POINTS, MOST_COORDINATES = 14, 4
"""The pieces of an interpolant are tried in turn, and their number grows with both."""
Reader: TypeAlias = Callable[[Term], Scalar]
"""Gives the value of one of a trait's terms."""


def is_euclidean_map(carrier: Functions) -> bool:
    """Between real spaces of a few dimensions, with their usual norms."""
    return not carrier.involves(COMPLEXES) and all(
        is_real_space(space) and is_round(space) and 1 <= len(space.kinds()) <= MOST_COORDINATES
        for space in (carrier.source, carrier.target)
    )


class Interpolant:
    """It has no formula. Its source and its target are Euclidean."""

    def __init__(self, carrier: Functions) -> None:
        self.source, self.target = carrier.source, carrier.target

    def __call__(self, argument: Any) -> Any:
        raise NotImplementedError

    def gradient(self, argument: Any) -> Coordinates:
        raise NoMethod("a function that is only known to be Lipschitz has no gradient here")

    def has(self, trait: Trait, read: Reader) -> Prop:
        """False where its class does not show that it has the trait."""
        raise NotImplementedError

    def _place(self, argument: Any) -> Coordinates:
        point = tuple(self.source.coordinates(argument))
        if names := unknowns_in(point):
            raise NeedsValue(names)
        return point


class Curved(Interpolant):
    """The least function through the samples with these curvatures, or for the side −1 the greatest."""

    def __init__(
        self, carrier: Functions, samples: Sequence[Sample], floor: Rational, ceiling: Rational, side: int
    ) -> None:
        super().__init__(carrier)
        self.samples, self.floor, self.ceiling, self.side = samples, floor, ceiling, side
        ends = (floor, ceiling) if side > 0 else (-ceiling, -floor)
        envelope = Envelope([sample.times(side) for sample in samples], *ends)
        self._at = remembering(lambda point: envelope.at(point).times(side))

    def __call__(self, argument: Any) -> Scalar:
        value: Scalar = self._at(self._place(argument)).value
        return value

    def gradient(self, argument: Any) -> Coordinates:
        gradient: Coordinates = self._at(self._place(argument)).gradient
        return gradient

    def is_through_its_samples(self) -> bool:
        pairs = permutations(self.samples, 2)
        return all(is_compatible(*pair, self.floor, self.ceiling) is True for pair in pairs)

    def has(self, trait: Trait, read: Reader) -> Prop:
        return both(
            trait.order <= 1 and not trait.trend,
            trait.floor is None or scalars.at_most(read(trait.floor), self.floor),
            trait.ceiling is None or scalars.at_most(self.ceiling, read(trait.ceiling)),
            trait.steepness is None or self._is_lipschitz(read(trait.steepness)),
            not trait.side
            or self._is_bounded(trait.side, None if trait.level is None else read(trait.level)),
        )

    def _is_lipschitz(self, limit: Scalar) -> Prop:
        """An envelope of planes has no gradient but the mixtures of theirs."""
        is_of_planes = (self.floor if self.side > 0 else self.ceiling) == 0
        are_gentle = (scalars.at_most(square(s.gradient), scalars.power(limit, 2)) for s in self.samples)
        return both(is_of_planes, scalars.at_most(0, limit), all_of(are_gentle))

    def _is_bounded(self, side: int, level: Scalar | None) -> Prop:
        """Below, or for the side −1 above."""
        floor, ceiling = (self.floor, self.ceiling) if side > 0 else (-self.ceiling, -self.floor)
        samples = [sample.times(side) for sample in self.samples]
        lows = [s.value for s in samples if floor >= 0 and not any(s.gradient)]
        if not lows and self.side == -side and floor <= 0 < ceiling:
            # The greatest function joins parabolas by arcs that bend the other way (Drori and Shamir, 2020).
            lows = [
                scalars.subtract(s.value, scalars.divide(square(s.gradient), 2 * ceiling)) for s in samples
            ]
        are_above = (level is None or scalars.at_most(scalars.multiply(side, level), low) for low in lows)
        return bool(lows) and all_of(are_above)


class Lipschitz(Interpolant):
    """Kirszbraun's extension of some values, with the Lipschitz constant K.

    It is the gradient in y, at (x, 0), of the least function with curvatures between −K and K that is 0 at
    each (xᵢ, 0) and has the gradient (0, valueᵢ) there.
    """

    def __init__(
        self, carrier: Functions, pairs: Sequence[tuple[Coordinates, Coordinates]], limit: Rational
    ) -> None:
        super().__init__(carrier)
        self.pairs, self.limit = pairs, limit
        self._zeros = scaled(0, pairs[0][1])
        lifted = [Sample((*point, *self._zeros), 0, (*scaled(0, point), *value)) for point, value in pairs]
        self._at = remembering(Envelope(lifted, -limit, limit).at)

    def __call__(self, argument: Any) -> Any:
        point = self._place(argument)
        return self.target.assembled(iter(self._at((*point, *self._zeros)).gradient[len(point) :]))

    def is_through_its_samples(self) -> bool:
        return all(are_close(*pair, self.limit) is True for pair in combinations(self.pairs, 2))

    def has(self, trait: Trait, read: Reader) -> Prop:
        is_plain = (
            trait.order <= 0 and trait.floor is trait.ceiling is None and not (trait.trend or trait.side)
        )
        return is_plain and (trait.steepness is None or scalars.at_most(self.limit, read(trait.steepness)))


def are_close(
    one: tuple[Coordinates, Coordinates], other: tuple[Coordinates, Coordinates], limit: Scalar
) -> Prop:
    """The interpolation condition of Lipschitz functions, for two points with their values."""
    run, rise = (square(minus(a, b)) for a, b in zip(one, other, strict=True))
    return scalars.at_most(rise, scalars.multiply(scalars.power(limit, 2), run))
