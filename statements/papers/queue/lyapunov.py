"""The Lyapunov function (A.4)–(A.7), and Lemma A.1: what it says of the diffusion."""

from lemmalab import (
    NAT, And, Eq, If, IsProbabilityMeasure, Matrix, Milestone, Notation, Sum, TwiceSmooth, Var, as_tuple,
    assume, clause, dot, enorm, entry, exists, exp, forall, gradient, infinity, integral, lam, lower_integral,
    norm, of_real, real, times_vector, transpose,
)
from lemmalab.statements.mathlib.matrices import PosDef, PosSemidef
from lemmalab.statements.papers.queue.distances import total_variation, wasserstein, weighted_variation
from lemmalab.statements.papers.queue.model import (
    NAMESPACE, PAPER, M, R, c, columns_of_p, d, define, first_phase, g, i, j, noise, rows_of_p, symbol, unit,
    x, y,
)
from lemmalab.statements.papers.queue.processes import (
    DIFFUSION, Field, dual_action, generator, mu, nu, semigroup, t,
)

V, Q, C = Var("V", Field), Var("Q", Matrix(d)), Var("C")
kappa, c2 = Var("kappa", lean="κ"), Var("c2", latex=r"\hat c_2")
c1, c1_breve = Var("c1", lean="c₁"), Var("c1_breve", lean="c₁'", latex=r"\breve c_1")
ell, cl = Var("ell", NAT, lean="ℓ", latex=r"\ell"), Var("cl", lean="cℓ", latex=r"\breve c_\ell")
c_lower, C_upper = Var("c_lower", lean="a", latex=r"\hat c_1"), Var("C_upper", lean="A", latex=r"\hat C")
C_offset = Var("C_offset", lean="B", latex=r"\hat C'")
C_gradient, C_moment = (Var(name, lean="C", latex="C") for name in ("C_gradient", "C_moment"))
_s = Var("s", lean="z")

cutoff = define(
    "cutoff",
    [_s],
    If(0 <= _s, _s, If(_s <= -1, real(-1) / 2, -(real(1) / 2) * _s**4 - _s**3 + _s)),
    "A twice differentiable passage from s, with a queue, to −1/2, with idle servers.",
    latex=symbol(r"\phi\left(#s\right)"),
)
_in_service = as_tuple(y) - cutoff(Sum(y(i), i)) * first_phase
lyapunov_a4 = define(
    "lyapunovA4",
    [M, Q, kappa, c2, y],
    Sum(y(i), i) ** 2 + kappa * dot(_in_service, times_vector(Q, _in_service)) + c2,
    "(A.4): the squared total, plus a quadratic form in the customers in service.",
    latex=symbol(r"V_{#Q, #kappa, #c2}\left(#y\right)"),
)
_bounds = forall(
    x,
    And(
        clause("lower", c_lower * norm(x) ** 2 <= V(x)),
        clause("upper", V(x) <= C_upper * norm(x) ** 2 + C_offset),
    ),
)
_slope = forall(x, clause("gradient", norm(gradient(V, x)) <= C_gradient * (1 + norm(x))))
IsLyapunov = define(
    "IsLyapunovFn",
    [M, V, c1, c1_breve],
    And(
        clause("smooth", TwiceSmooth(V)),
        forall(x, clause("nonneg", 0 <= V(x))),
        exists(c_lower, C_upper, C_offset, And(0 < c_lower, 0 < C_upper, 0 < C_offset, _bounds)),
        exists(C_gradient, And(0 < C_gradient, _slope)),
        0 < c1,
        0 < c1_breve,
        forall(x, clause("drift", generator(g, noise, V, x) <= -c1 * V(x) + c1_breve)),
    ),
    "(A.5)–(A.7): V is smooth, grows like |x|², and falls at rate c₁ outside a bounded set.",
    unfold=True,
    latex=Notation(r"#V \text{ is a Lyapunov function with } #c1, #{c1_breve}", 50),
)

_idle = Q * R + transpose(R) * Q
_busy = Q * ((unit - columns_of_p) * R) + (transpose(R) * (unit - rows_of_p)) * Q
_common_form = (
    clause("q_posdef", PosDef(Q)),
    clause("q_normalised", Eq(Sum(Sum(abs(entry(Q, i, j)), j), i), 1)),
    clause("cqlf_strict", PosDef(_idle)),
    clause("cqlf_weak", PosSemidef(_busy)),
)
_is_lyapunov = IsLyapunov(M, lyapunov_a4(M, Q, kappa, c2), c1, c1_breve)
existence = Milestone(
    "queue.lyapunov_a4_a7",
    given=[d, M],
    conclusion=exists(Q, kappa, c2, c1, c1_breve, And(*_common_form, 0 < kappa, 0 < c2, _is_lyapunov)),
    title="(A.4)–(A.7): a Lyapunov function",
    summary="One quadratic form decays in both regimes of the queue. Added to the squared total, through a "
    "smooth cutoff, it gives a function that grows like |x|² and that the diffusion drives down.",
    source=f"{PAPER}, (A.4)–(A.7), pp. 23–24",
    added=[
        "The paper takes Q and the constants from Dieker and Gao. Here they are asserted to exist.",
        "The published Lean statement negates QR + R′Q, against its own prose. This is the intended sign, "
        "and the variant `published` is that text.",
    ],
    lean_name=f"{NAMESPACE}.lyapunov_A4_A7",
)
existence_as_published = existence.variant(
    "published",
    replacing={_idle: -_idle},
    expected=False,
    summary="The published Lean text asks −(QR + R′Q) to be positive definite. With one phase Q = R = 1, so "
    "it asks −2 > 0. The repair is to drop the minus sign.",
)
existence_for_any_kappa = existence.variant(
    "without_large_kappa",
    replacing={
        existence.conclusion: exists(
            Q,
            And(*_common_form, forall(kappa, 0 < kappa, exists(c2, c1, c1_breve, And(0 < c2, _is_lyapunov)))),
        )
    },
    expected=False,
    summary="Every κ > 0 gives a Lyapunov function. False: with patient customers and a small κ, V rises "
    "along a ray of long queues.",
)
existence_from_one_regime = existence.variant(
    "without_cqlf_weak",
    replacing={existence.conclusion: forall(Q, PosDef(Q), PosDef(_idle), _common_form[-1])},
    expected=False,
    summary="A form that decays with idle servers also decays with a queue. False: the second condition "
    "forces Qγ to be a multiple of e, which almost no Q meets.",
)

LYAPUNOV = (
    V, c1, c1_breve, assume("lyapunov", IsLyapunov(M, V, c1, c1_breve), lean="hV"),
    ell, assume("ell_pos", 1 <= ell, lean="hℓ"),
)
FOR_EVERY_V = "It is stated for every V with the properties (A.5)–(A.7), not only for that of (A.4)."
power_of_V = lam(y, V(y) ** ell)
power_drift = generator(g, noise, power_of_V, x) <= -c1 * V(x) ** ell + cl
_generator = forall(x, clause("generator", power_drift))

generator_bound = Milestone(
    "queue.lemma_a_1_generator",
    given=[d, M, *LYAPUNOV],
    conclusion=exists(cl, And(0 < cl, _generator)),
    title="Lemma A.1: the drift of Vˡ",
    summary="Every power of a Lyapunov function falls at the same rate, outside a bounded set of its own.",
    source=f"{PAPER}, Lemma A.1, first display, p. 24",
    added=[FOR_EVERY_V],
    lean_name=f"{NAMESPACE}.lemma_A_1_generator",
    depends_on=[existence.id],
)

_moment_at_t = lower_integral(y, of_real(V(y) ** ell), semigroup(t, x)) <= of_real(
    exp(-c1 * t) * V(x) ** ell + cl * (1 - exp(-c1 * t)) / c1
)
moments = Milestone(
    "queue.lemma_a_1_moments",
    given=[d, M, *DIFFUSION, *LYAPUNOV],
    conclusion=exists(
        cl,
        And(
            0 < cl,
            _generator,
            forall(x, t, clause("moment_t", _moment_at_t)),
            clause("moment_mu", lower_integral(y, of_real(V(y) ** ell), mu) <= of_real(cl / c1)),
            exists(
                C_moment,
                clause("norm_moment", lower_integral(y, enorm(y) ** (2 * ell), mu) <= of_real(C_moment)),
            ),
        ),
    ),
    title="Lemma A.1: moments of the diffusion",
    summary="The mean of Vˡ forgets the start exponentially and stays bounded for all time, so the invariant "
    "law has moments of every order.",
    source=f"{PAPER}, Lemma A.1 and (A.8), p. 24",
    added=[FOR_EVERY_V],
    lean_name=f"{NAMESPACE}.lemma_A_1_moments",
    depends_on=[generator_bound.id],
)

_later = dual_action(semigroup, t, nu)
_weighted = weighted_variation(power_of_V, _later, mu)
_convergence = And(
    clause("wasserstein", wasserstein(_later, mu) <= of_real(C * (1 + integral(y, V(y), nu)) * exp(-c * t))),
    clause("tv_le_weighted", total_variation(_later, mu) <= _weighted),
    clause("weighted_tv", _weighted <= of_real(C * (1 + integral(y, V(y) ** ell, nu)) * exp(-c * t))),
)
_finite_moment = lower_integral(y, of_real(V(y) ** ell), nu) < infinity
ergodicity = Milestone(
    "queue.lemma_a_1_ergodicity",
    given=[d, M, *DIFFUSION, *LYAPUNOV],
    conclusion=exists(
        C, c, And(0 < C, 0 < c, forall(nu, IsProbabilityMeasure(nu), _finite_moment, t, _convergence))
    ),
    title="Lemma A.1: exponential ergodicity",
    summary="From any start with a finite moment, the diffusion approaches its invariant law exponentially, "
    "in Wasserstein distance and in total variation weighted by Vˡ.",
    source=f"{PAPER}, Lemma A.1, second part, p. 24",
    added=[FOR_EVERY_V, "C and c come before ν, which is how the paper uses them. It states them after."],
    lean_name=f"{NAMESPACE}.lemma_A_1_ergodicity",
    depends_on=[moments.id],
)
