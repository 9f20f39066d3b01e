"""The Euler–Maruyama chain: Lemmas A.2 to A.4 on one step, and Proposition 2.1 on the long run."""

from lemmalab import (
    NNREAL, And, Continuous, IsProbabilityMeasure, Measurable, Milestone, Term, Var, assume, clause, enorm,
    exists, exists_unique, exp, forall, infinity, inverse, lam, lower_integral, mass, norm, of_real, real,
    sqrt,
)
from lemmalab.statements.mathlib.measures import dirac
from lemmalab.statements.papers.langevin.setting import IsStandardBrownian
from lemmalab.statements.papers.queue import lyapunov
from lemmalab.statements.papers.queue.distances import total_variation, wasserstein
from lemmalab.statements.papers.queue.lyapunov import FOR_EVERY_V, LYAPUNOV, C, V, c1, cl, ell, power_drift
from lemmalab.statements.papers.queue.mathlib import almost_everywhere, closed_ball
from lemmalab.statements.papers.queue.model import (
    NAMESPACE, PAPER, C_op, M, c, d, g, mv, noise, op_norm, r, x, y,
)
from lemmalab.statements.papers.queue.processes import (
    PROBABILITY_SPACE, B, IsEMInvariant, Pr, SolvesSDE, X, em_law, em_operator, em_step, eta, f, k, mu_eta,
    nu, omega,
)

K, Ct = Var("K"), Var("Ct", latex=r"\tilde C_\ell")
eta0, eta_l = Var("eta0", lean="η₀"), Var("eta_l", lean="ηℓ", latex=r"\eta_\ell")
step_pos = assume("step_pos", 0 < eta, lean="hη")
_bound = Var("K'")

is_bounded = exists(_bound, forall(x, abs(f(x)) <= _bound))
is_bounded_by_K = almost_everywhere(lam(x, abs(f(x)) <= K))
_smoothed = em_operator(g, noise, eta, f)
_lipschitz = abs(_smoothed(x) - _smoothed(y)) <= (
    K * (1 + C_op * eta) * op_norm(inverse(noise)) ** 2 * op_norm(noise) * eta ** -(real(1) / 2) * sqrt(d)
    * norm(x - y)
)
strong_feller = Continuous(_smoothed)
chance_of_ball = mass(em_law(g, noise, eta, dirac(x), k), closed_ball(y, r))
reaches_ball = chance_of_ball > 0
smoothing = Milestone(
    "queue.lemma_a_2",
    given=[d, M, eta, step_pos],
    conclusion=And(
        forall(
            f, K, Measurable(f), is_bounded, assume("f_bound", is_bounded_by_K), x, y,
            clause("lipschitz", _lipschitz),
        ),
        forall(f, Measurable(f), is_bounded, clause("strong_feller", strong_feller)),
        forall(
            k, assume("k_pos", 1 <= k), x, y, r, assume("r_pos", 0 < r), clause("irreducible", reaches_ball)
        ),
    ),
    title="Lemma A.2: one step smooths, and reaches everywhere",
    summary="After one step any bounded function is Lipschitz, with a constant of order 1/√η. The chain can "
    "reach every ball in any number of steps.",
    source=f"{PAPER}, Lemma A.2, p. 24",
    added=[
        "The paper bounds the gradient, which need not exist at the drift's kink. This is the Lipschitz form."
    ],
    lean_name=f"{NAMESPACE}.lemma_A_2",
)

time, short_step = Var("t", NNREAL, lean="s"), Var("eta", NNREAL, lean="η")
increment = X(time, omega) - x
local_error = X(short_step, omega) - (x + short_step * g(x) + mv(noise, B(short_step, omega) - B(0, omega)))


def _moment_bound(error: Term, order: Term) -> Term:
    return lower_integral(omega, enorm(error) ** (2 * ell), Pr) <= of_real(Ct * (1 + V(x) ** ell) * order)


_short_times = And(
    forall(
        time, assume("t_lt_one", time < 1), clause("increment", _moment_bound(increment, real(time) ** ell))
    ),
    forall(
        short_step,
        assume("step_lt_one", short_step < 1),
        clause("local_error", _moment_bound(local_error, real(short_step) ** (3 * ell))),
    ),
)
_solution = (*PROBABILITY_SPACE, B, X, x, IsStandardBrownian(Pr, B), SolvesSDE(g, noise, B, X, x))
one_step_error = Milestone(
    "queue.lemma_a_3",
    given=[d, M, *LYAPUNOV],
    conclusion=exists(Ct, And(0 < Ct, forall(*_solution, _short_times))),
    title="Lemma A.3: the error of one step",
    summary="In a short time t the diffusion moves by about √t. One Euler step on the same Brownian path "
    "misses it by about η^(3/2). Both hold in every moment, up to a factor that V controls.",
    source=f"{PAPER}, Lemma A.3 and (A.9), p. 24",
    added=[FOR_EVERY_V, "The shared Brownian motion and the range η < 1 are made explicit."],
    lean_name=f"{NAMESPACE}.lemma_A_3",
    depends_on=[lyapunov.moments.id],
)

_remainder = Ct * eta ** (real(3) / 2)
_factor = exp(-c1 * eta) + _remainder
_settling = cl / c1 * (1 - exp(-c1 * eta))
_mean_after_step = lower_integral(y, of_real(V(y) ** ell), em_step(g, noise, eta, x))
_geometric_drift = And(
    clause("contraction", _factor < 1),
    forall(x, clause("drift", _mean_after_step <= of_real(_factor * V(x) ** ell + (_settling + _remainder)))),
)
_small_steps = forall(eta, step_pos, assume("small_step", eta <= eta_l), _geometric_drift)
chain_drift = Milestone(
    "queue.lemma_a_4",
    given=[
        d, M, *LYAPUNOV, cl, assume("cl_pos", 0 < cl, lean="hcℓ"),
        assume("generator", forall(x, power_drift), lean="hgen"),
    ],
    conclusion=exists(Ct, And(0 < Ct, exists(eta_l, And(0 < eta_l, eta_l < exp(-1), _small_steps)))),
    title="Lemma A.4: the chain's drift condition",
    summary="For small steps the chain drives Vˡ down as the diffusion does, up to terms of order η^(3/2).",
    source=f"{PAPER}, Lemma A.4, pp. 24 and 28–29",
    added=[FOR_EVERY_V, "The threshold on η comes from the proof."],
    lean_name=f"{NAMESPACE}.lemma_A_4",
    depends_on=[lyapunov.moments.id, one_step_error.id],
)
chain_drift_without_remainder = chain_drift.variant(
    "without_remainder",
    replacing={_settling + _remainder: _settling},
    expected=False,
    summary="The additive constant without its term of order η^(3/2). False: where V vanishes and the drift "
    "condition is tight, one step gains more than the diffusion does, however small the step.",
)
factor, offset = Var("factor", lean="γ", latex=r"\check\gamma"), Var("offset", lean="K", latex=r"\check K")
_some_drift = forall(x, clause("drift", _mean_after_step <= of_real(factor * V(x) ** ell + offset)))
chain_drift_for_any_step = chain_drift.variant(
    "without_small_step",
    replacing={
        chain_drift.conclusion: forall(
            eta, step_pos, eta < exp(-1), exists(factor, And(factor < 1, exists(offset, _some_drift)))
        )
    },
    expected=False,
    summary="Some drift condition holds at every step below 1/e. False: with a fast phase or very impatient "
    "customers one step overshoots, and raises V far from the origin.",
)

SMALL_STEP = (eta, step_pos, assume("small_step", eta <= eta0))
ANY_STEP = {"small_step": eta < exp(-1)}
CHAIN_LAW = (mu_eta, IsEMInvariant(g, noise, eta, mu_eta))
has_one_invariant_law = exists_unique(*CHAIN_LAW)
_after_k_steps = em_law(g, noise, eta, nu, k)
_decay = of_real(C * inverse(eta) * exp(-c * k * eta))
_convergence = And(
    clause("wasserstein", wasserstein(_after_k_steps, mu_eta) <= _decay),
    clause("tv", total_variation(_after_k_steps, mu_eta) <= _decay),
)
_start = (nu, IsProbabilityMeasure(nu), lower_integral(x, enorm(x) ** 2, nu) < infinity)
_mixing = forall(*_start, exists(C, c, And(0 < C, 0 < c, forall(*SMALL_STEP, *CHAIN_LAW, k, _convergence))))
_moment = clause("moments", lower_integral(x, enorm(x) ** ell, mu_eta) <= of_real(C))
chain_ergodicity = Milestone(
    "queue.proposition_2_1",
    given=[d, M],
    conclusion=exists(
        eta0,
        And(
            0 < eta0,
            forall(*SMALL_STEP, clause("unique", has_one_invariant_law)),
            _mixing,
            forall(ell, assume("ell_ge_two", 2 <= ell), exists(C, forall(*SMALL_STEP, *CHAIN_LAW, _moment))),
        ),
    ),
    title="Proposition 2.1: the chain is ergodic",
    summary="For small steps the chain has one invariant law and approaches it exponentially. Neither the "
    "rate in time nor that law's moments depend on the step.",
    source=f"{PAPER}, Proposition 2.1, p. 9",
    added=["The threshold η₀, which the paper leaves implicit."],
    lean_name=f"{NAMESPACE}.proposition_2_1",
    depends_on=[smoothing.id, chain_drift.id],
)
NO_THRESHOLD = (
    "The same for every step below 1/e. False: a fast phase makes the step overshoot, "
    "and the chain then has no invariant law. No one threshold suits all models."
)
chain_ergodicity_for_any_step = chain_ergodicity.variant(
    "without_small_step", weakening=ANY_STEP, expected=False, summary=NO_THRESHOLD
)
chain_ergodicity_for_all_starts = chain_ergodicity.variant(
    "without_constant_after_nu",
    replacing={
        _mixing: exists(C, c, And(0 < C, 0 < c, forall(*_start, *SMALL_STEP, *CHAIN_LAW, k, _convergence)))
    },
    expected=False,
    summary="One constant C for every start. False: a far start is far from the invariant law.",
)
