"""The sampler as a function of an infinite sequence of attempts: its law and its cost."""

from lemmalab import (
    ENNREAL, NAT, NNREAL, PROP, REAL, And, Definition, Eq, Fin, Fn, If, Integrable, IsProbabilityMeasure,
    LipschitzWith, Max, Measurable, Measure, Milestone, Min, Not, Pair, Primitive, Product, Term, Var, assume,
    cast, clause, exp, first, forall, gradient, inner, integral, inverse, lam, let, lower_integral, mass,
    member, of_real, pair, push_forward, second, set_of, space, variables,
)
from lemmalab.statements.mathlib.limits import tsum
from lemmalab.statements.mathlib.measures import product_measure, tilted
from lemmalab.statements.mathlib.probability import poisson
from lemmalab.statements.papers.renyi.setting import (
    FORS, NAMESPACE, SPHMC, B, E, P, a, beta, differentiable, estimator, eta, eta_pos, f, h, q, uniform_time,
    x, x0, xp, z,
)
from lemmalab.statements.papers.renyi.vocabulary import (
    closed, independent_copies, length_on, nonnegative_by, position,
)


def _attempts_of(points: Term, draws: Term) -> Term:
    """A proposal, a count, a sequence of auxiliary draws and a uniform number."""
    return Pair(points, Pair(NAT, Pair(Fn(NAT, draws), REAL)))


_X, _A = space("X"), space("A")
_t, _rate, (_n, _k) = Var("t"), Var("rate", NNREAL, latex=r"\lambda"), variables("n i", NAT)
_q, _nu = Var("q", Measure(_X)), Var("nu", Measure(_A), lean="ν")
_W, _start = Var("W", Fn(Pair(_X, _A), REAL)), Var("x0", _X)
_one = Var("p", _attempts_of(_X, _A))
_all = Var("omega", Fn(NAT, _one.sort), lean="ω")
_i = Var("i", Fin(first(second(_one))))
_draws, _coin = first(second(second(_one))), second(second(second(_one)))

clip = Definition(
    "clip",
    [B, _t],
    Min(B, Max(-B, _t)),
    summary="The point of [−B, B] nearest to t.",
    latex=r"\operatorname{clip}_{#B}\left(#t\right)",
)
attempts = Definition(
    "attempts",
    [_q, _nu, _rate],
    product_measure(
        _q,
        product_measure(poisson(_rate), product_measure(independent_copies(_nu), length_on(closed(0, 1)))),
    ),
    summary="The law of one attempt: a proposal, a Poisson count, auxiliary draws and a uniform number.",
)
accepted = Definition(
    "accepted",
    [_W, B],
    set_of(_one, _coin <= Product((B + _W(pair(first(_one), _draws(position(_i))))) / (2 * B), _i)),
    summary="The attempts whose uniform number is at most the product of their factors.",
)
_first_hit = Primitive(
    "firstHit",
    [Var("hit", Fn(NAT, PROP)), Var("value", Fn(NAT, _X)), Var("fallback", _X)],
    _X,
    "open scoped Classical in if h : ∃ n, hit n then value (Nat.find h) else fallback",
    summary="The value at the first index with the property, or the fallback if no index has it.",
    imports=["Mathlib.Data.Nat.Find"],
)
output = Definition(
    "output",
    [_W, B, _start, _all],
    _first_hit(lam(_n, member(_all(_n), accepted(_W, B))), lam(_n, first(_all(_n))), _start),
    summary="The proposal of the first accepted attempt.",
)
_none_before = forall(_k, _k < _n, Not(member(_all(_k), accepted(_W, B))))
query_count = Definition(
    "queryCount",
    [_W, B, _all],
    tsum(lam(_n, If(_none_before, cast(first(second(_all(_n))), ENNREAL), 0))),
    summary="The gradient queries of all attempts up to the accepted one, that one included.",
)

_z, _p = Var("z", a.sort), Var("p", Pair(E, a.sort))
_run = Var("omega", Fn(NAT, _attempts_of(E, a.sort)), lean="ω")
_time = let("U", uniform_time)
auxiliary = let("nu", product_measure(_time, P), lean="ν")
C = let("C", integral(z, f(h + z), P) - inner(gradient(f, xp), h))
unclipped = let("W", estimator(f, h, xp))
clipped = let("Wc", lam(_p, clip(B, unclipped(_p))), latex="W_B")
clipped_mean = let("mB", lam(x, integral(_z, clipped(pair(x, _z)), auxiliary)), lean="m", latex="m_B")
Z = let("Z", integral(x, exp(clipped_mean(x)), q))
attempt_law = let("Lambda", attempts(q, auxiliary, nonnegative_by("by positivity")(2 * B)), lean="Λ")
run_law = let("rho", independent_copies(attempt_law), lean="ρ")

overshoot = Max(abs(unclipped(pair(x, _z))) - B, 0)
shift = clipped_mean(x) - (inner(gradient(f, xp), x) - f(x) + C)
excess = integral(_z, overshoot, auxiliary)
auxiliary_integrable = tuple(
    Integrable(lam(_z, term), auxiliary) for term in (unclipped(pair(x, _z)), clipped(pair(x, _z)), overshoot)
)
output_law = push_forward(run_law, output(clipped, B, x0))
never = mass(run_law, set_of(_run, forall(_n, Not(member(_run(_n), accepted(clipped, B))))))
acceptance = mass(attempt_law, accepted(clipped, B))
cost = lower_integral(_run, query_count(clipped, B, _run), run_law)
from_nonnegative = nonnegative_by("hbeta")

program = Milestone(
    "renyi.clipped_gradient_program",
    given=[
        space("E", (*E.classes, "SecondCountableTopology")),
        f, differentiable, eta, beta, B, eta_pos,
        # Later lines use the proofs of these two, so neither can be dropped.
        assume("", 0 <= beta, lean="hbeta"), assume("", 0 < B, lean="hB"),
        assume("lipschitz", LipschitzWith(from_nonnegative(beta), gradient(f)), lean="hlip"), x0, xp,
        h, P, _time, auxiliary, q, C, unclipped, clipped, clipped_mean, Z, attempt_law, run_law,
    ],
    conclusion=And(
        clause("nu_probability", IsProbabilityMeasure(auxiliary)),
        clause("q_probability", IsProbabilityMeasure(q)),
        clause("w_measurable", Measurable(unclipped)),
        clause("clipped_measurable", Measurable(clipped)),
        clause("mb_measurable", Measurable(clipped_mean)),
        clause(
            "pointwise",
            forall(x, And(*auxiliary_integrable, abs(clipped_mean(x)) <= B, abs(shift) <= excess)),
        ),
        clause("weight_integrable", Integrable(lam(x, exp(clipped_mean(x))), q)),
        clause("normalizer_lower", exp(-B) <= Z),
        clause("normalizer_upper", Z <= exp(B)),
        clause("output_measurable", Measurable(output(clipped, B, x0))),
        clause("output_law", Eq(output_law, tilted(q, clipped_mean))),
        clause("terminates", Eq(never, 0)),
        clause("acceptance", Eq(acceptance, of_real(exp(-B) * Z))),
        clause("acceptance_lower", of_real(exp(-2 * B)) <= acceptance),
        clause("cost", Eq(cost, inverse(of_real(exp(-B) * Z)) * of_real(2 * B))),
        clause("cost_upper", cost <= of_real(2 * B * exp(2 * B))),
    ),
    title="Law and cost of the clipped sampler",
    summary="Each attempt proposes a Gaussian point and accepts it by a product of a Poisson number of "
    "clipped gradient estimates. The loop ends with probability 1, returns the proposal tilted by the "
    "clipped mean, and makes at most 2B·exp(2B) gradient queries on average, whatever the step.",
    source=f"{FORS}, Algorithm 1; {SPHMC}, Lemma A.2",
    added=("β = 0 and dimension 0 are allowed.", "The gradient at the reference point is not counted."),
    lean_name=f"{NAMESPACE}.ClippedGradientProgram.clipped_gradient_program",
)
