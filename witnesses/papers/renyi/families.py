"""Families of potentials, steps and points, and of small measure spaces."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.papers.renyi import steps
from lemmalab.statements.papers.renyi.comparison import comparison
from lemmalab.statements.papers.renyi.parents import ideal_law, mean_exponential
from lemmalab.statements.papers.renyi.program import program
from lemmalab.statements.papers.renyi.setting import B, ell, eta, reach
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.domains.instances import VECTOR, number
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.renyi.potential import gradient_of
from lemmalab.witnesses.symbolic.formula import Formula

witness: Witness = Witness()

Potential = Callable[[Draw], tuple[str, int]]
"""Draws a formula whose gradient is 1-Lipschitz, and its dimension."""

_MANY = 64
_INSIDE = 0.994
"""Of the largest offset, which leaves room for rounding it to three digits."""
_HALF = Fraction(1, 2)
_CURVATURES, _BOWLS = (Fraction(1), Fraction(-1), _HALF, -_HALF), (Fraction(0), _HALF, -_HALF)
_LIPSCHITZ_CONSTANTS = (Fraction(1), Fraction(1), Fraction(4), Fraction(1, 3))
_RIPPLES = ("cos({})", "log(cosh({}))", "({0})*Abs({0})/2", "sqrt(1 + ({})**2)")
"""Each has a second derivative that reaches 1 in size and does not pass it."""


def _round(dimensions: tuple[int, ...], towards: Sequence[float] = ()) -> Potential:
    """With `towards`, the dimension is a size that starts between two ends, and that the search may push."""

    def potential(draw: Draw) -> tuple[str, int]:
        dimension = (
            draw.count("d", min(dimensions), max(dimensions), towards)
            if towards
            else draw.choice("d", dimensions)
        )
        squares = " + ".join(f"x{index + 1}**2" for index in range(dimension))
        return f"{draw.choice('sign', ('', '-'))}{squares if dimension == 1 else f'({squares})'}/2", dimension

    return potential


def _tilted_plane(draw: Draw) -> tuple[str, int]:
    """Two curvatures, along the diagonals."""
    first, second = (draw.choice(name, _CURVATURES) / 4 for name in ("curvature", "other curvature"))
    return f"{first}*(x1 + x2)**2 + {second}*(x1 - x2)**2", 2


def _rippled(draw: Draw) -> tuple[str, int]:
    bowl, frequency = draw.choice("bowl", _BOWLS), draw.choice("frequency", (1, 3))
    height = draw.choice("sign", (1, -1)) * (1 - abs(bowl)) / frequency**2
    ripple = f"{height}*{draw.choice('ripple', _RIPPLES).format(f'{frequency}*x1')}"
    return f"{bowl}*x1**2/2 + {ripple}" if bowl else ripple, 1


def _small(draw: Draw) -> tuple[str, int]:
    shapes = (_round((1,)), _round((1,)), _round((2, 3, 8)), _tilted_plane, _rippled)
    return draw.choice("shape", shapes)(draw)


def _oracle(
    draw: Draw, potential: Potential, span: int, *, largest: int = 2, levels: tuple[float, float] = (0.02, 2)
) -> None:
    """The step lies within a factor `span` of the largest one allowed, or else of largest/β."""
    formula, dimension = potential(draw)
    bound = draw.choice("beta", _LIPSCHITZ_CONSTANTS) if dimension < _MANY else Fraction(1)
    steepness = bound if draw.assumes("lipschitz") else bound * draw.choice("excess", (1, 4, 30))
    formula = formula if steepness == 1 else f"{steepness}*({formula})"
    draw.give(f=formula, beta=bound, xp=[0] * dimension)
    if draw.uses("B"):
        draw.admissible(B, *levels)
    if draw.uses("ell"):
        draw.admissible(ell, 1, 6)
    step = draw.admissible(eta, float(largest / bound) / span, float(largest / bound))
    _place(draw, formula, dimension, step)


def _place(draw: Draw, formula: str, dimension: int, step: Fraction) -> None:
    """The points. Beyond two dimensions the offset lies on an axis, as good as any for a round f."""
    zeros = [Fraction(0)] * (dimension - 1)
    direction = draw.direction("offset", dimension) if dimension <= 2 else [Fraction(1), *zeros]
    length = rounded(_INSIDE * float(draw.value(reach)) / math.hypot(*direction))
    is_near = draw.assumes("center") or not draw.uses("ell")
    length *= draw.uniform("offset", 0, 1) if is_near else draw.scale("far", 1, 300)
    offset = [length * entry for entry in direction]
    reference = [draw.choice("xp", (Fraction(0), Fraction(1), -_HALF)), *zeros]
    draw.give(xp=reference, x0=_start(formula, step, reference, offset))
    if draw.uses("x"):
        deviation = rounded(math.sqrt(abs(step)), 2)
        gaps = [deviation * draw.signed(f"x[{index % 3}]", 1, 2.5) for index in range(dimension)]
        draw.give(x=[sum(parts) for parts in zip(reference, offset, gaps, strict=True)])


def _start(formula: str, step: Fraction, reference: list[Fraction], offset: list[Fraction]) -> list[Fraction]:
    """The x₀ that puts the proposal's centre at reference + offset."""
    slopes = gradient_of(Formula.parse(formula, len(reference)))(VECTOR.read(reference, len(reference)))
    pulls = [slope.fraction if slope.is_exact else rounded(float(slope), 8) for slope in slopes]
    return [point + shift + step * pull for point, shift, pull in zip(reference, offset, pulls, strict=True)]


def _averaged(milestone: Milestone) -> list[str]:
    return [clause.label for clause in milestone.clauses if clause.label != "pointwise"]


@witness.family(comparison, draws=30, climbs=8)
@witness.family(mean_exponential, clauses=_averaged(mean_exponential), draws=24, climbs=8)
def few_dimensions(draw: Draw) -> None:
    _oracle(draw, _small, 10)


@witness.family(comparison, draws=20, climbs=0)
@witness.family(mean_exponential, clauses=_averaged(mean_exponential), draws=6, climbs=0)
def many_dimensions(draw: Draw) -> None:
    """The exponent K has one branch that falls with the dimension and one that does not."""
    _oracle(draw, _round((_MANY, 2 * _MANY), [8 * _MANY]), 10, levels=(0.2, 2))


@witness.family(mean_exponential, program, clauses=["pointwise"], draws=20, climbs=0)
@witness.family(steps.tilt_identity, draws=16, climbs=0)
def frequent_clipping(draw: Draw) -> None:
    """Both tails are clipped often, so that the bias is well above rounding and differs from the excess."""
    _oracle(draw, _small, 2, levels=(0.01, 0.1))


@witness.family(program, clauses=_averaged(program), draws=12, climbs=1)
def large_steps(draw: Draw) -> None:
    """Large enough to tell the proposal, the output and the ideal law apart."""
    _oracle(draw, _small, 20, levels=(0.1, 2))


@witness.family(ideal_law, draws=40, climbs=0)
def any_steps(draw: Draw) -> None:
    _oracle(draw, _small, 20, largest=8)


def _weights(draw: Draw, name: str, size: int, *, normalized: bool) -> list[Fraction]:
    """Light atoms with a large D are what break an inequality of Jensen's type."""
    weights = [draw.scale(f"{name}[{index}]", 1e-6, 1) / size for index in range(1, size)]
    weights[-1] *= not draw.chance(f"null point of {name}", 0.15)
    return [1 - sum(weights, Fraction(0)) if normalized else draw.scale(f"{name}[0]", 0.01, 100), *weights]


def _exponents(draw: Draw) -> None:
    if draw.uses("ell"):
        draw.admissible(ell, 1 if draw.assumes("ell") else 0.1, 8)
    if draw.uses("k"):
        bound = draw.admissible(steps.k, 0.1, 10)
        draw.give(alpha=bound * draw.uniform("alpha", -1, 1) * (1 if draw.assumes("dominated") else 3))


_ON_ANY_SPACE = (
    *(steps.exponential_domination, steps.density_formulas, steps.power_identities),
    *(steps.jensen_reverse, steps.jensen_forward, steps.ennreal_transfer),
)


@witness.family(*_ON_ANY_SPACE, draws=40, climbs=10)
def finite_spaces(draw: Draw) -> None:
    size = draw.count("points", 2, 4)
    _exponents(draw)
    if draw.uses("mu"):
        values = [draw.signed(f"D[{index}]", 0.01, 12) for index in range(size)]
        draw.give(mu=_weights(draw, "mu", size, normalized=draw.assumes("probability")), D=values)
    else:
        draw.give(**{name: _weights(draw, name, size, normalized=False) for name in ("mu1", "mu2")})


@witness.family(*_ON_ANY_SPACE, draws=40, climbs=0)
def normal_laws(draw: Draw) -> None:
    """Every function on a finite space is integrable, so only these can test integrability."""
    _exponents(draw)
    for name in filter(draw.uses, ("mu", "mu1", "mu2")):
        law = {
            "mean": draw.uniform(f"mean of {name}", -1, 1),
            "variance": draw.scale(f"variance of {name}", 0.2, 5),
        }
        draw.give(**{name: law})
    if draw.uses("D"):
        draw.give(D=f"{draw.signed('D', 0.003, 3)}*x1**2")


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
