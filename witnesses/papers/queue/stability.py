"""Whether the Euler chain has exactly one invariant law.

Its kernel has a positive density, so it has at most one. Far out the noise and β do not matter,
and the chain follows the homogeneous map x ↦ x − ηJᵢx: it has one if that map contracts, and none
if it expands an open cone.
"""

from contextlib import suppress
from functools import lru_cache
from itertools import product

import numpy as np
from flint import fmpq
from scipy.linalg import solve_discrete_lyapunov

from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.papers.queue.exact import Exact, exact, identity, is_positive_definite, rational
from lemmalab.witnesses.papers.queue.lyapunov import common_form, default_weight, far_forms, lyapunov_function
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.piecewise import MAX_DIMENSION

_DIRECTIONS = 64
_ROUNDS, _STEPS = 12, 128


def safe_step(model: QueueModel) -> fmpq:
    """A power of 2 at which a step takes no more than half of any phase's customers."""
    step = fmpq(1, 4)
    while 2 * step * model.fastest_rate > 1:
        step /= 2
    return step


@lru_cache(maxsize=256)
def has_invariant_law(model: QueueModel, step: fmpq) -> tuple[bool | None, Grade]:
    if step <= 0:
        # With no step at all every law is invariant.
        return (None if step else False), Grade.CERTIFIED
    if model.dimension == 1:
        return _stable_on_the_line(1 - step, 1 - step * model.alpha), Grade.CERTIFIED
    if model.dimension <= MAX_DIMENSION and _contracts_lyapunov_function(model, step):
        return True, Grade.CERTIFIED
    decays = _orbits_decay(model, float(step))
    return decays, Grade.CERTIFIED if decays is False and _expands_a_form(model, step) else Grade.NUMERICAL


def _stable_on_the_line(idle: fmpq, busy: fmpq) -> bool | None:
    """Both slopes are below 1, so the chain can only escape by changing side at each step."""
    if idle >= 0 or busy >= 0:
        return True
    # With equal slopes of −1 the chain is a random walk, but for its sign.
    return None if idle * busy == 1 and idle != busy else bool(idle * busy < 1)


def _contracts_lyapunov_function(model: QueueModel, step: fmpq) -> bool:
    """Far out (A.4) is one quadratic form in each regime. It must fall on each of the four passages."""
    Q = common_form(model)
    forms = far_forms(lyapunov_function(model, Q, default_weight(model, Q), fmpq(0)))
    for before, after in product((0, 1), repeat=2):
        move = identity(model.dimension) - model.regimes[before] * step
        totals = move.sum(axis=0) * (1 if before == after else -1)
        if not _is_positive_on_cone(forms[before] - move.T @ forms[after] @ move, totals[:, None] + totals):
            return False
    return True


def _is_positive_on_cone(form: Exact, cone: Exact) -> bool:
    """The S-procedure: some τ ≥ 0 makes form − τ·cone definite."""
    multipliers = np.append(0, 2.0 ** np.arange(-30, 30, 0.25))
    lowest = np.linalg.eigvalsh(form.astype(float) - multipliers[:, None, None] * cone.astype(float))[:, 0]
    return is_positive_definite(form - cone * rational(multipliers[lowest.argmax()]))


def _expands_a_form(model: QueueModel, step: fmpq) -> bool:
    """Whether a quadratic form that is somewhere positive rises by a multiple of |x|² in both regimes."""
    unit = identity(model.dimension)
    moves = [unit - regime * step for regime in model.regimes]
    for move in (*moves, (moves[0] + moves[1]) / 2):
        with suppress(np.linalg.LinAlgError):
            guess = solve_discrete_lyapunov(move.T.astype(float), unit.astype(float))
            form = exact([*map(rational, row)] for row in -guess - guess.T)
            rises = all(is_positive_definite(each.T @ form @ each - form) for each in moves)
            if rises and not is_positive_definite(-form):
                return True
    return False


def _orbits_decay(model: QueueModel, step: float) -> bool | None:
    """Follows the map from many directions until all have shrunk, or some keep growing."""
    points = np.random.default_rng(0).standard_normal((_DIRECTIONS, model.dimension))
    growth = np.zeros(_DIRECTIONS)
    for _ in range(_ROUNDS):
        earlier = growth.copy()
        for _ in range(_STEPS):
            points += step * (model.drift(points) - model.offset)
            lengths = np.linalg.norm(points, axis=1).clip(min=1e-300)
            points /= lengths[:, None]
            growth += np.log(lengths)
        if growth.max() < -15 and (growth < earlier).all():
            return True
        if ((earlier > 15) & (growth > earlier + 1)).sum() >= 2:
            return False
    return None
