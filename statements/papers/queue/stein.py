"""Stein's method: the regularity of its solution, the Taylor remainder, and Theorem 1.2 (i)."""

from lemmalab import (
    ENNREAL, And, Eq, If, Milestone, ProofStep, Sum, Term, TwiceSmooth, Var, assume, clause, coerce, exists,
    forall, integral, interval_integral, lam, let, lower_integral, norm, of_real, real, sqrt,
    standard_gaussian,
)
from lemmalab.statements.papers.queue import chain, lyapunov
from lemmalab.statements.papers.queue.chain import ANY_STEP, CHAIN_LAW, NO_THRESHOLD, SMALL_STEP, eta0
from lemmalab.statements.papers.queue.distances import IsLip1Zero, wasserstein
from lemmalab.statements.papers.queue.lyapunov import C
from lemmalab.statements.papers.queue.model import (
    NAMESPACE, PAPER, M, State, d, g, i, j, mv, noise, r, u, x, y, z,
)
from lemmalab.statements.papers.queue.processes import (
    DIFFUSION, eta, generator, h, mu, mu_eta, partial1, partial2, semigroup, stein_solution,
)

varsigma = Var("varsigma", lean="ς", latex=r"\varsigma")
C_varsigma = Var("C_varsigma", lean="Cς", latex=r"C_\varsigma")
solution = stein_solution(semigroup, mu, h)
_TEST_FUNCTION = (h, assume("h_lipschitz", IsLip1Zero(h)))
_ANY_VARSIGMA = "“Small enough ς” is read as every ς in (0, 1)."


def _for_each_exponent(claim: Term) -> Term:
    between = assume("varsigma_pos", 0 < varsigma), assume("varsigma_lt_one", varsigma < 1)
    return forall(varsigma, *between, exists(C_varsigma, And(0 < C_varsigma, claim)))


_growth = And(
    clause("value", abs(solution(x)) <= C * (1 + norm(x))),
    clause("gradient", abs(partial1(solution, i, x)) <= C * (1 + norm(x) ** 2)),
    clause("hessian", abs(partial2(solution, i, j, x)) <= C * (1 + norm(x) ** 3)),
)
_solves = And(
    clause("smooth", TwiceSmooth(solution)),
    forall(x, clause("stein_equation", Eq(generator(g, noise, solution, x), h(x) - integral(y, h(y), mu)))),
    forall(x, i, j, _growth),
)
_holder = abs(partial2(solution, i, j, y) - partial2(solution, i, j, x)) <= (
    C_varsigma * (1 + norm(x) ** 4) * norm(y - x) ** (1 - varsigma)
)
regularity = Milestone(
    "queue.lemma_2_2",
    given=[d, M, *DIFFUSION],
    conclusion=And(
        exists(C, And(0 < C, forall(*_TEST_FUNCTION, _solves))),
        _for_each_exponent(
            forall(*_TEST_FUNCTION, x, y, assume("near", norm(y - x) < 1), i, j, clause("holder", _holder))
        ),
    ),
    title="Lemma 2.2: regularity of the Stein solution",
    summary="For a Lipschitz h, the solution of 𝒜f = h − μ(h) and its first two derivatives grow at most "
    "polynomially, and its Hessian is almost Lipschitz. The constants do not depend on h.",
    source=f"{PAPER}, Lemma 2.2 and (2.1)–(2.3), p. 9",
    added=["f is fixed by (3.2); that it is smooth and solves the equation is concluded.", _ANY_VARSIGMA],
    lean_name=f"{NAMESPACE}.lemma_2_2",
    depends_on=[lyapunov.ergodicity.id],
)
regularity_for_any_exponent = regularity.without(
    "varsigma_pos",
    expected=False,
    summary="The Hölder bound for every ς below 1. False: for ς < 0 it would make the Hessian constant. It "
    "fails at ς = 0 too, by a logarithm, with two phases.",
)

_w, _inner = Var("w", State), Var("r'")
_delta = let("delta", lam(eta, _w, z, eta * g(_w) + sqrt(eta) * mv(noise, z)), lean="δ")
_change = partial2(solution, i, j, _w + (_inner * r) * u) - partial2(solution, i, j, _w)
_taylor = interval_integral(
    r, interval_integral(_inner, r * Sum(Sum(u(i) * u(j) * _change, j), i), 0, 1), 0, 1
)
_J = let("J", lam(h, _w, u, _taylor))
jump_length = norm(_delta(eta, _w, z))


def remainder_on(event: Term) -> Term:
    """E[|J|; event], for one step of the chain from its invariant law."""
    size = If(event, of_real(abs(_J(h, _w, _delta(eta, _w, z)))), coerce(0, ENNREAL))
    return lower_integral(_w, lower_integral(z, size, standard_gaussian(State)), mu_eta)


_stationary_step = (*SMALL_STEP, *CHAIN_LAW, *_TEST_FUNCTION)
_small = remainder_on(jump_length < 1) <= of_real(C_varsigma * eta ** ((3 - varsigma) / 2))
_large = remainder_on(1 <= jump_length) <= of_real(C * eta ** (real(3) / 2))
_claims = And(
    _for_each_exponent(forall(*_stationary_step, clause("small_jump", _small))),
    exists(C, And(0 < C, forall(*_stationary_step, clause("large_jump", _large)))),
)
remainder = Milestone(
    "queue.claims_2_7_2_8",
    given=[d, M, *DIFFUSION],
    conclusion=forall(_delta, _J, exists(eta0, And(0 < eta0, eta0 < 1, _claims))),
    title="Claims (2.7)–(2.8): the Taylor remainder",
    summary="Over one step δ of the stationary chain, the Stein solution differs from its second-order "
    "expansion by nearly η^(3/2) on average, whether the step is shorter than 1 or not.",
    source=f"{PAPER}, (2.7)–(2.8), p. 10",
    added=["The threshold η₀, and that the constants do not depend on h.", _ANY_VARSIGMA],
    lean_name=f"{NAMESPACE}.claims_2_7_2_8",
    depends_on=[regularity.id, chain.chain_ergodicity.id],
)

_error = wasserstein(mu, mu_eta) <= of_real(C_varsigma * eta ** ((1 - varsigma) / 2))
_approximates = And(
    clause("unique", chain.has_one_invariant_law), forall(*CHAIN_LAW, clause("wasserstein", _error))
)
theorem = Milestone(
    "queue.theorem_1_2_i",
    given=[d, M, *DIFFUSION],
    conclusion=exists(eta0, And(0 < eta0, _for_each_exponent(forall(*SMALL_STEP, _approximates)))),
    title="Theorem 1.2 (i): the error of the invariant law",
    summary="For small steps η the Euler–Maruyama chain has one invariant law, and that law is within nearly "
    "√η of the diffusion's in Wasserstein distance.",
    source=f"{PAPER}, Theorem 1.2 (i), p. 3",
    added=["The threshold η₀, which the paper leaves implicit.", _ANY_VARSIGMA],
    lean_name=f"{NAMESPACE}.theorem_1_2_i",
    depends_on=[chain.chain_ergodicity.id, regularity.id, remainder.id],
    proof=[
        ProofStep("The chain has one invariant law, with moments bounded in η.", chain.chain_ergodicity.id),
        ProofStep("The error in the mean of h is the mean of 𝒜f, for a regular f.", regularity.id),
        ProofStep("One stationary step leaves the mean of f unchanged: expand it to second order."),
        ProofStep("Bound the remainder, divide by η and take the supremum over h.", remainder.id),
    ],
)
theorem_for_any_step = theorem.variant(
    "without_small_step", weakening=ANY_STEP, expected=False, summary=NO_THRESHOLD
)
