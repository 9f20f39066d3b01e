"""The order in which sets of picks are tried: the cheapest first, and now and then one from far away."""

import heapq
import random
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from lemmalab.witnesses.domains.choices import Pick

_REMEMBERED = 40
_HIGHEST = 5
"""Of a pick in a climb, which needs many cheap steps."""
_PATIENCE = 8
"""Steps for each pick that a climb may take without getting further."""
_PER_BIT = 0.25
"""Each yes-or-no pick makes its neighbours dearer, so that small sets are finished first."""


class Frontier:
    """Every set of picks comes up once. Of those that an attempt asked for, all but the `held` are varied."""

    def __init__(self, held: Mapping[str, int] | None = None) -> None:
        self._order, self._held = count(), dict(held or {})
        self._queue: list[tuple[float, int, Mapping[str, int], int]] = [(0, next(self._order), self._held, 0)]
        self._start = 0

    def __bool__(self) -> bool:
        return bool(self._queue)

    def pop(self) -> Mapping[str, int]:
        _, _, fixed, self._start = heapq.heappop(self._queue)
        return fixed

    def extend(self, asked: Iterable[Pick]) -> None:
        """With the neighbours of the set that was popped last.

        Each raises one pick, and resets the later ones.
        """
        fixed = dict(self._held)
        asked = [pick for pick in asked if pick.name not in self._held]
        cost = _PER_BIT * sum(pick.count == 2 for pick in asked)
        for place, pick in enumerate(asked):
            if place >= self._start and pick.index + 1 < pick.count:
                raised = replace(pick, index=pick.index + 1)
                entry = cost + raised.cost, next(self._order), {**fixed, pick.name: raised.index}, place
                heapq.heappush(self._queue, entry)
            if pick.index:
                fixed[pick.name], cost = pick.index, cost + pick.cost


class Plainest(dict[str, int]):
    """Picks of which those that are not listed are the first option, even where numbers are drawn."""

    def get(self, name: str, _: object = None) -> int:
        return super().get(name, 0)


class Breeder:
    """Random picks, half of them near some that met the hypotheses, as those are rare."""

    def __init__(self, generator: random.Random) -> None:
        self.generator = generator
        self._admissible: list[dict[str, int]] = []

    def remember(self, asked: Iterable[Pick]) -> None:
        self._admissible.append({pick.name: pick.index for pick in asked})
        if len(self._admissible) > _REMEMBERED:
            self._admissible.pop(self.generator.randrange(_REMEMBERED))

    def fixed(self) -> Mapping[str, int]:
        """The picks to keep. The others are drawn as they are asked for."""
        generator = self.generator
        if not self._admissible or generator.random() < 0.5:
            return {}
        kept = dict(generator.choice(self._admissible))
        for name in generator.sample(list(kept), min(len(kept), generator.choice((1, 1, 2, 3)))):
            if generator.random() < 0.5:
                kept[name] += 1
            else:
                del kept[name]
        return kept


class Climber:
    """Picks that meet ever more hypotheses, where no draw meets them all.

    It changes one or two at a time, and keeps the change unless an earlier hypothesis now fails.
    """

    def __init__(self, generator: random.Random) -> None:
        self.generator = generator
        self._start_again()

    def _start_again(self) -> None:
        self._picks: dict[str, Pick] = {}
        self._newest: list[str] = []
        self._met = self._steps_in_vain = 0

    def fixed(self) -> Mapping[str, int]:
        """Sizes drift up and all else drifts down, since few things in much room collide least."""
        generator, kept = (
            self.generator,
            {name: min(pick.index, _HIGHEST) for name, pick in self._picks.items()},
        )
        for _ in range(generator.choice((1, 1, 2)) if kept else 0):
            name = generator.choice(self._newest if self._newest and generator.random() < 0.5 else list(kept))
            drift = 1 if self._picks[name].is_size else -1
            kept[name] = max(0, kept[name] + drift * generator.choice((1, 1, -1)))
        return kept

    def note(self, asked: Iterable[Pick], met: int | None, older: int) -> None:
        """It met so many hypotheses, which asked for the `older` picks. None if it gave no answer."""
        self._steps_in_vain = 0 if met is not None and met > self._met else self._steps_in_vain + 1
        if met is not None and met >= self._met:
            self._picks, self._met = {pick.name: pick for pick in asked}, met
            self._newest = list(self._picks)[older:]
        if self._steps_in_vain > _PATIENCE * len(self._picks):
            self._start_again()
