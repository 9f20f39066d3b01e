"""Families of potentials, steps and points, and of small measure spaces."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from lemmalab.statements.papers.renyi import steps
from lemmalab.statements.papers.renyi.comparison import comparison
from lemmalab.statements.papers.renyi.parents import ideal_law, mean_exponential
from lemmalab.statements.papers.renyi.program import program
from lemmalab.statements.papers.renyi.setting import B, ell, eta, reach
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.domains.instances import VECTOR, number
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Inadmissible
from lemmalab.witnesses.papers.renyi.potential import gradient_of
from lemmalab.witnesses.symbolic.formula import Formula

witness: Witness = Witness()

Potential = Callable[[Draw], tuple[str, int]]
"""Draws a formula whose gradient is 1-Lipschitz, and its dimension."""

_MOST_DIMENSIONS = 512
"""A term of the formula for each coordinate is what makes a large dimension dear."""
_DEEPEST = 2000
"""Of B/(βη). The left sides are then near exp(−1000)."""
_LEVEL = 0.1
"""The unit of B. Under the step condition, clipping is rare from there up."""
_INSIDE = 0.994
"""Of the largest offset, which leaves room for rounding it to three digits."""
_HALF = Fraction(1, 2)
_RIPPLES = ("cos({})", "log(cosh({}))", "({0})*Abs({0})/2", "sqrt(1 + ({})**2)")
"""Each has a second derivative that reaches 1 in size and does not pass it."""


def _round(draw: Draw) -> tuple[str, int]:
    """Concave, convex or affine. The estimator of an affine one vanishes."""
    dimension = draw.count("d", 1, 32, [_MOST_DIMENSIONS])
    squares = " + ".join(f"x{index + 1}**2" for index in range(dimension))
    squares = squares if dimension == 1 else f"({squares})"
    return draw.choice("shape", (f"-{squares}/2", f"{squares}/2") * 3 + ("x1",)), dimension


def _uneven(draw: Draw) -> tuple[str, int]:
    """Two curvatures along the diagonals of the plane, or a curvature that changes along the line."""
    sign, bowl = draw.choice("sign", (1, -1)), draw.choice("bowl", (Fraction(0), _HALF, -_HALF))
    if draw.chance("plane", 0.3):
        return f"{sign}*(x1 + x2)**2/4 + {bowl}*(x1 - x2)**2/4", 2
    frequency = rounded(draw.scale("frequency"), 1)
    ripple = draw.choice("ripple", _RIPPLES).format(f"{frequency}*x1")
    return f"{bowl}*x1**2/2 + {sign * (1 - abs(bowl)) / frequency**2}*{ripple}", 1


def _oracle(draw: Draw, potential: Potential) -> None:
    """With no bound on the step, its unit is the one at which the estimator is as large as B."""
    formula, dimension = potential(draw)
    bound = rounded(draw.scale("beta"), 1)
    steepness = bound * draw.beyond("lipschitz")
    formula = formula if steepness == 1 else f"{steepness}*({formula})"
    draw.give(f=formula, beta=bound, xp=[0] * dimension)
    level = abs(float(draw.admissible(B, unit=_LEVEL)) if draw.uses("B") else 0) or 1.0
    if draw.uses("ell"):
        draw.admissible(ell, spread=2)
    step = draw.admissible(eta, unit=min(level, 1) / bound / math.sqrt(dimension), spread=3)
    if level > _DEEPEST * bound * abs(step) > 0:
        raise Inadmissible("the quadrature is dear this far out in the tails")
    _place(draw, formula, dimension, step)


def _place(draw: Draw, formula: str, dimension: int, step: Fraction) -> None:
    """The offset lies on an axis, as good as any for a round f."""
    zeros = [Fraction(0)] * (dimension - 1)
    share = draw.uniform("offset", -1, 1) * (
        draw.beyond("center") if draw.uses("ell") else draw.excess("far")
    )
    offset = [rounded(_INSIDE * float(draw.value(reach)) * share), *zeros]
    reference = [rounded(draw.scale("xp"), 1) if draw.chance("xp off centre", 0.6) else Fraction(0), *zeros]
    is_pulled = draw.assumes("center") or not draw.chance("x0 ignores the pull", 0.6)
    draw.give(xp=reference, x0=_start(formula, step * is_pulled, reference, offset))
    if draw.uses("x"):
        gap = rounded(math.sqrt(abs(step)), 2) * draw.signed("x")
        draw.give(x=[at + shift + gap for at, shift in zip(reference, offset, strict=True)])


def _start(formula: str, step: Fraction, reference: list[Fraction], offset: list[Fraction]) -> list[Fraction]:
    """The x₀ that puts the proposal's centre at reference + offset."""
    slopes = gradient_of(Formula.parse(formula, len(reference)))(VECTOR.read(reference, len(reference)))
    pulls = [slope.fraction if slope.is_exact else rounded(float(slope), 8) for slope in slopes]
    return [point + shift + step * pull for point, shift, pull in zip(reference, offset, pulls, strict=True)]


_SIMULATED = ["output_law", "acceptance", "cost"]
_NOT_SIMULATED = [clause.label for clause in program.clauses if clause.label not in _SIMULATED]
_QUADRATURES = (comparison, mean_exponential, ideal_law, steps.tilt_identity)
witness.family(*_QUADRATURES, by="quadrature")(partial(_oracle, potential=_round))
witness.family(program, clauses=_NOT_SIMULATED, by="quadrature")(partial(_oracle, potential=_round))
witness.family(program, clauses=_SIMULATED, by="grid")(partial(_oracle, potential=_round))
witness.family(*_QUADRATURES, program, by="grid", climbs=0)(partial(_oracle, potential=_uneven))


def _weights(draw: Draw, name: str, size: int, *, normalized: bool) -> list[Fraction]:
    weights = [draw.fraction(f"{name}[{index}]") / (size - 1) for index in range(1, size)]
    weights[-1] *= not draw.chance(f"null point of {name}", 0.3)
    return [1 - sum(weights, Fraction(0)) if normalized else draw.scale(f"{name}[0]"), *weights]


def _exponents(draw: Draw) -> None:
    if draw.uses("ell"):
        draw.admissible(ell, 0.5, 8)
    if draw.uses("k"):
        draw.give(alpha=draw.admissible(steps.k) * draw.uniform("alpha", -1, 1) * draw.beyond("dominated"))


_INEQUALITIES = (steps.exponential_domination, steps.jensen_reverse, steps.jensen_forward)
_IDENTITIES = (steps.density_formulas, steps.power_identities, steps.ennreal_transfer)


# An identity between real powers is settled by algebra, which is dear.
@witness.family(*_IDENTITIES, by="formula", draws=8)
@witness.family(*_INEQUALITIES, by="formula")
def finite_spaces(draw: Draw) -> None:
    size = draw.choice("points", (2, 3))
    _exponents(draw)
    if draw.uses("mu"):
        values = [draw.signed(f"D[{index}]") for index in range(size)]
        draw.give(mu=_weights(draw, "mu", size, normalized=draw.assumes("probability")), D=values)
    else:
        draw.give(**{name: _weights(draw, name, size, normalized=False) for name in ("mu1", "mu2")})


@witness.family(*_INEQUALITIES, *_IDENTITIES, by="formula", climbs=0)
def normal_laws(draw: Draw) -> None:
    """Every function on a finite space is integrable, so only these can test integrability."""
    _exponents(draw)
    for name in filter(draw.uses, ("mu", "mu1", "mu2")):
        law = {
            "mean": draw.uniform(f"mean of {name}", -1, 1),
            "variance": draw.scale(f"variance of {name}"),
        }
        draw.give(**{name: law})
    if draw.uses("D"):
        draw.give(D=f"{draw.signed('D')}*x1**2")


def _smaller_steps(instance: Instance) -> Iterator[Instance]:
    """Down to a left side near 1e-800, with h − x₊ shrinking like √η."""
    dimension = len(instance["x0"])
    step, level, bound = (number(instance[key]).fraction for key in ("eta", "B", "beta"))
    reference, start = (
        [entry.fraction for entry in VECTOR.read(instance[key], dimension)] for key in ("xp", "x0")
    )
    centred = _start(instance["f"], step, reference, [Fraction(0)] * dimension)
    offset = [actual - plain for actual, plain in zip(start, centred, strict=True)]
    shrink = Fraction(1)
    while step > 0 and 0 < level / (bound * step * shrink**2) < 3500:
        smaller = step * shrink**2
        yield {
            **instance,
            "eta": smaller,
            "x0": _start(instance["f"], smaller, reference, [entry * shrink for entry in offset]),
        }
        shrink = rounded(shrink * Fraction(2, 3), 2)


for _milestone, _label in ((comparison, "forward"), (mean_exponential, "error_bound")):
    witness.sweep(_milestone, clause=_label, key="eta", title="Both sides as the step shrinks")(
        _smaller_steps
    )
