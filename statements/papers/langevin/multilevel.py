"""The multilevel estimator's steps, horizons and cost, and the parameters of Theorem 2.1.

A definition with no namespace is declared in each of the three that use it, with one meaning.
"""

from collections.abc import Callable, Sequence

from lemmalab import (
    ATOM, NAT, REAL, TYPE, And, Definition, Eq, Fn, Hypothesis, If, Implies, Max, Notation, Operand, Sum,
    Term, Var, assume, clause, integral, interval_integral, inverse, lam, log, logb, nat_ceiling, nat_floor,
    of_real, real,
)
from lemmalab.statements.mathlib.probability import iIndepFun
from lemmalab.statements.papers.langevin.hypotheses import level_motions, probability_space
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.statements.papers.langevin.setting import eulerChain, has_lipschitz_constant
from lemmalab.statements.papers.langevin.symbols import (
    A1, A2, B, P, a, alpha, b, c4, d, delta, eta0, f, level, omega, pi, sigma, t, x0, y,
)

A = Var("A", TYPE)
GENERAL = "MLLangevin.General"

R, s = Var("R", NAT), Var("s")
gamma0, tau, eps = Var("gamma0", lean="γ₀"), Var("tau", lean="τ"), Var("eps", lean="ε")
r0, t_frak = Var("r0", lean="r₀"), Var("t_frak", lean="𝔱", latex=r"\mathfrak{t}")
horizons = Var("horizons", Fn(NAT, REAL), lean="T", latex="T")
kappa, C1 = Var("kappa", lean="κ"), Var("C1", lean="C₁", latex=r"\mathfrak{C}_1")
c2_tilde, c3_tilde, c4_tilde = (
    Var(f"c{i}_tilde", lean=f"c{low}'") for i, low in zip("234", "₂₃₄", strict=True)
)
half, two = real(1) / 2, real(2)

levelStep = Definition(
    "levelStep",
    [gamma0, level],
    gamma0 / 2**level,
    namespace=GENERAL,
    summary="The step of level r: each level halves it.",
    latex=Notation(r"\gamma_{#level}", ATOM),
)
cost = Definition(
    "cost",
    [R, gamma0, horizons],
    horizons(0) / gamma0
    + Sum(
        horizons(level) / levelStep(gamma0, level) + horizons(level) / levelStep(gamma0, level - 1),
        (level, 1, R),
    ),
    summary="The number of Euler steps in the estimator, not rounded: one scheme at level 0, two at the "
    "others.",
    latex=r"\mathcal{C}\left(#R, #gamma0, #horizons\right)",
)
Reps = Definition(
    "Reps",
    [r0, delta, eps],
    nat_ceiling(logb(2, r0 / eps) / delta),
    namespace=GENERAL,
    summary="The number of correcting levels that brings the finest step's bias down to ε.",
    latex=Notation(r"R_{#eps}", ATOM),
)
level_decay = two ** (-((1 + a) / 2) * level)
Tsched = Definition(
    "Tsched",
    [a, t_frak, eps, R, level],
    If(
        1 < a,
        t_frak * inverse(eps) ** 2 * level_decay,
        t_frak * inverse(eps) ** 2 * R**2 * two ** -real(level),
    ),
    namespace=GENERAL,
    summary="The horizon of level r for the accuracy ε.",
    latex=Notation(r"T_{#level}", ATOM),
)
geometric_cost = 1 + real(3) / 2 * inverse(two ** ((a - 1) / 2) - 1)
ca = Definition(
    "ca",
    [a],
    If(1 < a, geometric_cost, real(5) / 2),
    summary="How many times the cost of level 0 all the levels cost, or that per level when 𝔞 = 1.",
    latex=Notation(r"\mathfrak{c}_{#a}", ATOM),
)
da = Definition(
    "da",
    [a],
    If(1 < a, inverse((a - 1) ** 2), 1),
    namespace=GENERAL,
    summary="The factor that the levels' variances add up to.",
    latex=Notation(r"\mathfrak{d}_{#a}", ATOM),
)


def warm_start_constants(
    orders: Sequence[Var], first: str | None, second: str
) -> tuple[Definition, Definition]:
    """τ₁ and τ₂ of (40), in these namespaces. They differ in the order of 𝔞, α and δ."""
    return (
        Definition(
            "tau1",
            orders,
            (1 + a - 2 * delta) / (alpha * delta),
            namespace=first,
            summary="The warm start that each factor e in the accuracy asks for.",
            latex=Notation(r"\tau_1", ATOM),
        ),
        Definition(
            "tau2",
            [*orders, r0, c4],
            Max(0, inverse(alpha) * log(r0 ** ((1 + a) / (2 * delta)) * inverse(da(a) * c4))),
            namespace=second,
            summary="The part of the warm start that does not depend on the accuracy.",
            latex=r"\tau_2\left(#c4\right)",
        ),
    )


tau1, tau2 = warm_start_constants([a, delta, alpha], None, A1)


def least_horizon(confluence: Term, moment: Term) -> Term:
    """𝔱₀ of (39), for these values of c₂ and c₄."""
    return da(a) / alpha * Max(confluence**2 * gamma0**a * log(inverse(gamma0)), moment**2)


def window_average(integrand: Term, horizon: Term) -> Term:
    """The average over τ ≤ s ≤ horizon."""
    return inverse(horizon - tau) * interval_integral(s, integrand, tau, horizon)


def _reading(step: Term, rank: Operand, index: Term) -> Term:
    return f(eulerChain(b, sigma, step, x0, B(rank), index, omega))


_fine, _coarse = gamma0 / 2**level, gamma0 / 2 ** (level - 1)
_cell = nat_floor(s / _coarse)
_coarsest = _reading(gamma0, 0, nat_floor(s / gamma0))
_corrections = Sum(
    window_average(_reading(_fine, level, 2 * _cell) - _reading(_coarse, level, _cell), horizons(level)),
    (level, 1, R),
)


def occupation_measure(namespace: str, noise: Var, body: Term) -> Definition:
    return Definition(
        "estimator",
        [b, noise, x0, gamma0, R, tau, horizons, B, f, omega],
        body,
        namespace=namespace,
        summary="The multilevel occupation measure (7): a time average of f at the coarsest step, corrected "
        "by time averages of the differences between ever finer schemes.",
        latex=r"\mathcal{Y}\left(#f\right)",
    )


first_order_estimator = occupation_measure(A1, sigma, window_average(_coarsest, horizons(0)) + _corrections)
# In this namespace the corrections stand inside the first integral. That changes the value only if T₀ = τ.
second_order_estimator = occupation_measure(A2, sigma, window_average(_coarsest + _corrections, horizons(0)))

independent = assume("independent", iIndepFun(lam(level, omega, t, B(level, t, omega)), P), lean="hind")
independent_levels = (d, *probability_space, *level_motions, independent)
b_lipschitz = assume("b_lipschitz", has_lipschitz_constant(b), lean="hb")

order_range = (assume("a_ge_one", 1 <= a), assume("a_le_two", a <= 2))
delta_range = (
    Implies(Eq(a, 1), And(half <= delta, delta <= 1)),
    Implies(1 < a, And((1 + a) / 4 < delta, delta <= 1)),
)
eta0_range = (assume("eta0_pos", 0 < eta0), assume("eta0_le_half", eta0 <= half))
gamma0_pos = assume("gamma0_pos", 0 < gamma0, lean="hγ₀")
gamma0_range = (gamma0_pos, assume("gamma0_le_eta0", gamma0 <= eta0))
eps_range = (assume("eps_pos", 0 < eps, lean="hε"), assume("eps_lt_one", eps < 1, lean="hε1"))

scheduled_levels = Reps(r0, delta, eps)
scheduled_horizons = Tsched(a, t_frak, eps, scheduled_levels)
tau_le_half = assume("tau_le_half", tau <= scheduled_horizons(scheduled_levels) / 2)


def enough_levels(bias_constant: Term) -> Hypothesis:
    return assume("r0_ge_c3", Max(1, bias_constant * gamma0**delta) <= r0)


def estimation_error(estimate: Term) -> Term:
    return l2(estimate - integral(y, f(y), pi))


def error_clause(estimate: Term, steepness: Callable[[Term], Term]) -> Term:
    return clause("error", estimation_error(estimate) <= of_real(C1 * steepness(f) * eps))


def scheduled_conclusion(estimator: Definition, steepness: Callable[[Term], Term]) -> Term:
    """What Theorem 2.1 concludes under the schedule (8)."""
    noise = estimator.parameters[1]
    estimate = estimator(b, noise, x0, gamma0, scheduled_levels, tau, scheduled_horizons, B, f, omega)
    rate = If(1 < a, inverse(eps) ** 2, inverse(eps) ** 2 * scheduled_levels**3)
    return And(
        error_clause(estimate, steepness),
        clause(
            "cost",
            cost(scheduled_levels, gamma0, scheduled_horizons) <= ca(a) * inverse(gamma0) * t_frak * rate,
        ),
    )


def level_count_facts(count: Term, ratio: Term, order: Operand) -> tuple[Term, ...]:
    """R is the least whole number with 2^(order·R) ≥ ratio, at powers of two too."""
    return (
        clause("levels_suffice", ratio <= two ** (real(count) * order)),
        clause("levels_are_fewest", two ** ((real(count) - 1) * order) < ratio),
        clause("some_level", 1 <= count),
    )


def cost_identity(count: Term, step: Term, schedule: Term, growth: Term) -> Term:
    """Level r ≥ 1 costs (3/2)·growthʳ times what level 0 does."""
    closed = schedule(0) / step * (1 + real(3) / 2 * Sum(growth**level, (level, 1, count)))
    return clause("cost_identity", Eq(cost(count, step, schedule), closed))


cost_growth = two ** (-(a - 1) / 2)
SCHEDULE_FACTS = (
    *level_count_facts(scheduled_levels, r0 / eps, delta),
    cost_identity(scheduled_levels, gamma0, scheduled_horizons, cost_growth),
    clause("warm_start_ends_in_time", 2 * tau <= scheduled_horizons(0)),
)
