"""Values for the estimator's moments and for (H₁)–(H₄), in all three collections."""

from collections.abc import Callable, Iterable
from typing import Any

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import conjuncts, lam
from lemmalab.statements.core.sorts import ENNREAL, NAT, Fn
from lemmalab.statements.core.terms import Term, Var
from lemmalab.statements.mathlib.measures import Integrable, IsProbabilityMeasure, integral
from lemmalab.statements.mathlib.probability import evariance
from lemmalab.statements.papers.convex_a1 import goals as first_order
from lemmalab.statements.papers.convex_a2 import goals as second_order
from lemmalab.statements.papers.general import bounds, hypotheses, setting
from lemmalab.statements.papers.langevin import multilevel, symbols
from lemmalab.statements.papers.langevin.setting import c1fun, has_lipschitz_constant
from lemmalab.witnesses.domains.instances import MATRIX_FUNCTION
from lemmalab.witnesses.evaluation.evaluator import Scope, apply_value, as_formula
from lemmalab.witnesses.evaluation.operations import ONE, ZERO
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.numbers.elementary import sign, sqrt
from lemmalab.witnesses.numbers.quantity import Origin, Quantity
from lemmalab.witnesses.numbers.truth import Truth, all_of, compare
from lemmalab.witnesses.papers.langevin.states import Equilibrium
from lemmalab.witnesses.papers.multilevel import assumptions, moments, stability
from lemmalab.witnesses.papers.multilevel.averages import model_of, seen_part
from lemmalab.witnesses.papers.multilevel.levels import Levels, ranks_below
from lemmalab.witnesses.symbolic.formula import Array, Formula

BY_CONSTRUCTION = "by construction"

witness = Witness()
witness.key(setting.sigma, MATRIX_FUNCTION)


def _of(estimator: Any) -> Term:
    """The estimator on its own parameters, as a function of ω."""
    applied: Term = estimator(*estimator.parameters[:-1])
    return applied


_GENERAL, _FIRST, _SECOND = map(
    _of, (setting.estimator, multilevel.first_order_estimator, multilevel.second_order_estimator)
)
_Y = Var("Y", _GENERAL.sort)


@witness.value(_GENERAL, _FIRST)
def estimator(
    b: Formula, sigma: Any, f: Formula, x0: Array, gamma0: Quantity, R: Quantity, tau: Quantity, horizons: Any
) -> Levels:
    return Levels(b, sigma, f, x0).add_levels(ranks_below(R + 1), gamma0, tau, horizons)


@witness.value(_SECOND)
def estimator_under_one_integral(
    b: Formula, sigma: Any, f: Formula, x0: Array, gamma0: Quantity, R: Quantity, tau: Quantity, horizons: Any
) -> Levels:
    """If the window of level 0 is empty, the corrections vanish with it."""
    is_empty = (apply_value(horizons, ZERO) - tau).sign() == 0
    return estimator(b, sigma, f, x0, gamma0, ZERO if is_empty else R, tau, horizons)


@witness.value(evariance(setting.level_term, symbols.P))
def level_variance(
    b: Formula,
    sigma: Any,
    f: Formula,
    x0: Array,
    gamma0: Quantity,
    level: Quantity,
    tau: Quantity,
    horizons: Any,
    effort: Effort,
) -> Quantity:
    return Levels(b, sigma, f, x0).add_levels([int(level)], gamma0, tau, horizons).variance(effort)


@witness.value(bounds.level_variance)
def correction_variance(
    b: Formula, sigma: Any, f: Formula, x0: Array, gamma: Quantity, tau: Quantity, T: Quantity, effort: Effort
) -> Quantity:
    return Levels(b, sigma, f, x0).add(gamma, tau, T, 2, corrected=True).variance(effort)


@witness.value(bounds.long_time_bias)
def long_time_bias(
    b: Formula,
    sigma: Any,
    f: Formula,
    x: Array,
    gamma: Quantity,
    m: Quantity,
    tau: Quantity,
    T: Quantity,
    effort: Effort,
) -> Quantity:
    if not int(m):
        # Only the start is read, as in any window within the first step.
        m, tau, T = ONE, ZERO, gamma * abs(sign(T - tau))
    levels = Levels(b, sigma, f, x).add(gamma * m, tau, T, int(m), corrected=False)
    parts = (moments.lone_transient(levels.model, each, effort) for each in levels.averages)
    return sum(parts, ZERO.using(levels.origin))


@witness.value(evariance(_Y, symbols.P))
def variance(Y: Any, effort: Effort) -> Any:
    return Y.variance(effort) if isinstance(Y, Levels) else NotImplemented


@witness.value(integral(symbols.omega, _Y(symbols.omega), symbols.P))
def mean(Y: Any, effort: Effort) -> Any:
    return Y.mean(effort) if isinstance(Y, Levels) else NotImplemented


@witness.value(multilevel.estimation_error(_Y(symbols.omega)))
def root_mean_square_error(Y: Any, effort: Effort) -> Any:
    if not isinstance(Y, Levels):
        return NotImplemented
    return sqrt(abs(Y.variance(effort) + moments.bias(Y.model, Y.averages, effort) ** 2))


@witness.value(integral(symbols.y, symbols.f(symbols.y), symbols.pi))
def equilibrium_mean(b: Formula, sigma: Any, f: Any, pi: Any, effort: Effort) -> Any:
    """Under a matrix of noise. The convex collections have their own rule for a scalar one."""
    if not (isinstance(sigma, Formula) and isinstance(f, Formula) and isinstance(pi, Equilibrium)):
        return NotImplemented
    return moments.equilibrium(seen_part(model_of(b, sigma, f), (ZERO,) * b.dimension)[0], pi.step, effort)


@witness.value(Eq(evariance(_Y, symbols.P), Var("split", ENNREAL)))
def variance_splits(Y: Any, split: Quantity, effort: Effort) -> Any:
    """Elsewhere the variance is found by this very identity, so here it is found without it.

    Where that takes a simulation, `eval` shows the sharper sum once the simulation agrees with it.
    Where no simulation can, it shows the sum and leaves the claim undecided.
    """
    if not isinstance(Y, Levels):
        return NotImplemented
    try:
        whole = moments.undivided_variance(Y.model, Y.averages, effort).using(Y.origin)
    except NoMethod:
        if effort.level < REFINE:
            raise
        return Truth(None, split.origin, sides=(Y.variance(effort), split))
    summed = Y.variance(effort) if effort.level >= REFINE else whole
    is_sharper = summed.grade < whole.grade and summed.ball.overlaps(whole.ball)
    return compare("eq", summed.using(Origin(methods=whole.origin.methods)) if is_sharper else whole, split)


@witness.value(setting.sum_below(Var("term", Fn(NAT, ENNREAL)), symbols.n))
def sum_below(term: Callable[[Quantity], Quantity], n: Quantity) -> Quantity:
    return sum((term(Quantity.of(index)) for index in ranks_below(n)), ZERO)


witness.unwitnessed(
    Integrable(_GENERAL, symbols.P),
    "a Lipschitz function of finitely many Euler steps always has a mean, so there is nothing to compute",
)


@witness.choice(symbols.pi, Integrable(symbols.f, symbols.pi))
def limit_law(c3: Quantity) -> Equilibrium:
    """Where π is not said to be invariant, (H₃) with any c₃ leaves π(f) no other value."""
    return Equilibrium()


@witness.value(IsProbabilityMeasure(symbols.pi))
def is_probability(pi: object) -> Any:
    return Truth.shown(True, BY_CONSTRUCTION) if isinstance(pi, Equilibrium) else NotImplemented


@witness.default(setting.laws)
def scheme_laws() -> Callable[[Quantity], Equilibrium]:
    """Likewise (H₁) for π^γ(f)."""
    return Equilibrium


@witness.value(multilevel.independent, hypotheses.laws_are_probabilities, hypotheses.f_integrable[1])
def holds_by_construction() -> Truth:
    return Truth.shown(True, BY_CONSTRUCTION)


@witness.value(has_lipschitz_constant(setting.sigma))
def noise_is_lipschitz(sigma: Formula) -> Truth:
    return Truth.shown(stability.is_lipschitz_matrix(sigma) or None, "bounds on the derivatives")


@witness.default(symbols.c1)
def standard_c1(b: Formula, sigma: Any, alpha: Quantity, L: Quantity, x0: Array, effort: Effort) -> Any:
    if not isinstance(sigma, Quantity):
        return NotImplemented
    values = {"b": b, "sigma": sigma, "alpha": alpha, "L": L, "x0": x0, "d": Quantity.of(b.dimension)}
    term = c1fun(symbols.b, symbols.sigma, symbols.alpha, symbols.L, symbols.x0, symbols.x)
    function = Scope(Witness(), effort).binding(values).value(lam(symbols.x, term))
    return as_formula(function, b.dimension)


def _stated(name: str) -> list[Term]:
    """The assumption as each statement words it."""
    milestones = (bounds.lemma_3_2, bounds.proposition_3_1, first_order.remark_4_1, second_order.remark_4_1)
    return [milestone.hypotheses[name] for milestone in milestones if name in milestone.hypotheses]


def _on_steps(b: Formula, eta0: Quantity, decide: Callable[[], Truth]) -> Iterable[Truth]:
    """With no step in (0, η₀], or in dimension 0, no scheme moves."""
    return [decide()] if eta0.sign() == 1 and b.dimension else []


@witness.value(*_stated("h1"))
def h1(
    b: Formula, sigma: Any, f: Formula, alpha: Quantity, eta0: Quantity, c1: Formula, effort: Effort
) -> Truth:
    model = model_of(b, sigma, f)
    return all_of(_on_steps(b, eta0, lambda: assumptions.forgets_its_start(model, alpha, eta0, c1, effort)))


@witness.value(*_stated("h2"))
def h2(b: Formula, sigma: Any, x0: Array, eta0: Quantity, a: Quantity, c2: Quantity, effort: Effort) -> Truth:
    model = model_of(b, sigma)
    bound = _on_steps(b, eta0, lambda: assumptions.is_confluent(model, tuple(x0), eta0, a, c2, effort))
    return all_of([compare("lt", ZERO, c2), *bound])


@witness.value(conjuncts(setting.H3.body)[-1], *_stated("h3")[1:])
def h3(
    b: Formula, sigma: Any, f: Formula, eta0: Quantity, delta: Quantity, c3: Quantity, effort: Effort
) -> Truth:
    model = model_of(b, sigma, f)
    bound = _on_steps(b, eta0, lambda: assumptions.has_weak_order(model, eta0, delta, c3, effort))
    return all_of([compare("lt", ZERO, c3), *bound])


@witness.value(*_stated("h4"))
def h4(b: Formula, sigma: Any, x0: Array, eta0: Quantity, c1: Formula, c4: Quantity, effort: Effort) -> Truth:
    model = model_of(b, sigma)
    bound = _on_steps(
        b, eta0, lambda: assumptions.has_bounded_moments(model, tuple(x0), eta0, c1, c4, effort)
    )
    return all_of([compare("le", abs(c1(x0)) if eta0.sign() == 1 else ZERO, c4), *bound])


@witness.value(first_order.invariant_laws_exist)
def invariant_laws_exist(b: Formula, sigma: Quantity, eta0: Quantity) -> Truth:
    """A scheme that contracts has one."""
    model = model_of(b, sigma)
    return all_of(_on_steps(b, eta0, lambda: Truth(stability.forgets_at(model, ZERO, eta0) or None)))
