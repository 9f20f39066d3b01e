"""The steps of the comparison's proof. From the third on, they hold on any measure space."""

from lemmalab import (
    REAL, And, Eq, Fn, Integrable, IsProbabilityMeasure, Measurable, Measure, Milestone, Term, Var, assume,
    clause, exp, forall, instance, integral, lam, let, lower_integral, of_real, space, to_real, variables,
)
from lemmalab.statements.mathlib.measures import SigmaFinite, density, tilted
from lemmalab.statements.papers.renyi import setting
from lemmalab.statements.papers.renyi.setting import (
    FORS, B, B_pos, beta, density_power, ell, eta, eta_pos, order,
)
from lemmalab.statements.papers.renyi.vocabulary import AlmostEqual

_NAMESPACE = f"{setting.NAMESPACE}.ClippedRenyiComparison"
_LEMMA = f"{FORS}, proof of Lemma B.12"

d = Var("d")
step_implies_ideal = Milestone(
    "renyi.step_implies_ideal",
    given=[
        eta, beta, B, ell, d, eta_pos, assume("beta_pos", 0 < beta, lean="hbeta"), B_pos, order,
        assume("d_pos", 0 < d, lean="hd"), setting.step_condition(d),
    ],
    conclusion=clause("small_step", beta * eta < 1),
    title="Step 1: the step is small",
    summary="The step condition implies βη < 1, which is what the ideal law needs to exist.",
    source=f"{FORS}, Appendix D.1",
    lean_name=f"{_NAMESPACE}.step_implies_ideal",
)

bias = let("D", lam(setting.x, setting.m(setting.x) - setting.mB(setting.x)))
tilt_identity = Milestone(
    "renyi.tilt_identity",
    given=[
        *setting.STANDING,
        setting.h, setting.q, setting.P, setting.nu, setting.m, setting.mB, setting.qhat, setting.pi, bias,
    ],
    conclusion=clause("tilt", Eq(tilted(setting.qhat, bias), setting.pi)),
    title="Step 1: the ideal law is a tilt of the clipped one",
    summary="Tilting the sampler's output law by the bias of the clipped mean gives the ideal law.",
    source=f"{FORS}, Appendix D.1",
    added=("The published proof has this as an intermediate claim, not as a lemma.",),
    lean_name=f"{_NAMESPACE}.tilt_identity",
    depends_on=("renyi.clipped_gradient_program", "renyi.ideal_rgo_identification", step_implies_ideal.id),
)

X = space("X")
mu, D = Var("mu", Measure(X)), Var("D", Fn(X, REAL))
mu1, mu2 = Var("mu1", mu.sort, lean="mu"), Var("mu2", mu.sort, lean="nu")
x, y = variables("x y", X)
k, alpha = variables("k alpha")

mu_D = tilted(mu, D)
Z = integral(y, exp(D(y)), mu)


def moment(exponent: Term) -> Term:
    return integral(x, exp(exponent), mu)


def has_moment(exponent: Term) -> Term:
    return Integrable(lam(x, exp(exponent)), mu)


def _integrable(claim: Term) -> Term:
    return assume("integrable", claim, lean="hI")


_measurable = assume("measurable", Measurable(D), lean="hD")
_PROBABILITY_SPACE = (X, mu, instance("probability", IsProbabilityMeasure(mu)), D, _measurable)
_ENVELOPE = (*_PROBABILITY_SPACE, ell, order, _integrable(has_moment(2 * ell * abs(D(x)))))
_JOINED = "The published proof spreads these claims over several private lemmas."
H = moment(2 * ell * abs(D(x)))

exponential_domination = Milestone(
    "renyi.exponential_domination",
    given=[
        X, mu, D, _measurable, k, _integrable(has_moment(k * abs(D(x)))),
        alpha, assume("dominated", abs(alpha) <= k, lean="ha"),
    ],
    conclusion=And(
        clause("integrable", has_moment(alpha * D(x))),
        clause("moment", moment(alpha * D(x)) <= moment(k * abs(D(x)))),
        clause("d_integrable", forall(1 <= k, Integrable(D, mu))),
    ),
    title="Step 2: one moment dominates the others",
    summary="If exp(k|D|) is integrable, so is exp(αD) for every |α| ≤ k, with a smaller integral. So is D "
    "itself when k ≥ 1.",
    source=_LEMMA,
    added=(_JOINED,),
    lean_name=f"{_NAMESPACE}.exponential_domination",
)

density_formulas = Milestone(
    "renyi.density_formulas",
    given=[*_PROBABILITY_SPACE, _integrable(has_moment(D(x)))],
    conclusion=And(
        clause(
            "forward_density", AlmostEqual(lam(x, to_real(density(mu_D, mu, x))), lam(x, exp(D(x)) / Z), mu)
        ),
        clause(
            "reverse_density",
            AlmostEqual(lam(x, to_real(density(mu, mu_D, x))), lam(x, exp(-D(x)) * Z), mu_D),
        ),
    ),
    title="Step 3: the two densities",
    summary="A law tilted by D has the density exp(D)/Z against the original, and the original has the "
    "reciprocal density against it.",
    source=_LEMMA,
    lean_name=f"{_NAMESPACE}.tilt_density_pair",
)


def _power_identity(numerator: Term, denominator: Term, factor: Term, exponent: Term) -> Term:
    power = density_power(numerator, denominator, x)
    return forall(
        has_moment(exponent),
        And(
            Integrable(lam(x, power), denominator),
            Eq(integral(x, power, denominator), factor * moment(exponent)),
        ),
    )


power_identities = Milestone(
    "renyi.power_identities",
    given=[*_PROBABILITY_SPACE, _integrable(has_moment(D(x))), ell],
    conclusion=And(
        clause("forward_power", _power_identity(mu_D, mu, Z**-ell, ell * D(x))),
        clause("reverse_power", _power_identity(mu, mu_D, Z ** (ell - 1), -(ell - 1) * D(x))),
    ),
    title="Step 4: powers of the densities",
    summary="In either direction, the integral of the ℓ-th power of the density is a power of the normalizer "
    "times one exponential moment of D.",
    source=_LEMMA,
    added=(_JOINED,),
    lean_name=f"{_NAMESPACE}.power_identities",
    depends_on=(density_formulas.id,),
)

_a = let("a", ell - 1)
jensen_reverse = Milestone(
    "renyi.jensen_reverse",
    given=[*_ENVELOPE, _a],
    conclusion=And(
        clause("power_mean", Z**_a <= moment(_a * D(x))),
        clause("product", Z**_a * moment(-_a * D(x)) <= moment(_a * abs(D(x))) ** 2),
        clause("square", moment(_a * abs(D(x))) ** 2 <= moment(2 * _a * abs(D(x)))),
        clause("envelope", moment(2 * _a * abs(D(x))) <= H),
    ),
    title="Step 5: Jensen's inequality for the reverse direction",
    summary="For ℓ ≥ 2 the (ℓ − 1)-th power is convex, and four comparisons lead from the reverse integral "
    "to the moment of exp(2ℓ|D|).",
    source=_LEMMA,
    added=(_JOINED, "The order is at least 2, where the paper allows any order above 1."),
    lean_name=f"{_NAMESPACE}.jensen_reverse",
    depends_on=(exponential_domination.id,),
)

_mean_decay = exp(-ell * integral(x, D(x), mu))
jensen_forward = Milestone(
    "renyi.jensen_forward",
    given=_ENVELOPE,
    conclusion=And(
        clause("exp_mean", Z**-ell <= _mean_decay),
        clause("inverse_power", _mean_decay <= moment(-ell * D(x))),
        clause("product", Z**-ell * moment(ell * D(x)) <= moment(ell * abs(D(x))) ** 2),
        clause("square", moment(ell * abs(D(x))) ** 2 <= H),
    ),
    title="Step 6: Jensen's inequality for the forward direction",
    summary="Convexity of the exponential bounds the negative power of the normalizer, and with it the "
    "forward integral, by the moment of exp(2ℓ|D|).",
    source=_LEMMA,
    added=(_JOINED,),
    lean_name=f"{_NAMESPACE}.jensen_forward",
    depends_on=(exponential_domination.id,),
)

_power = density_power(mu1, mu2, x)
ennreal_transfer = Milestone(
    "renyi.ennreal_transfer",
    given=[
        X, mu1, mu2, instance("sigma_finite", SigmaFinite(mu1)), ell,
        assume("ell_nonneg", 0 <= ell, lean="hs"), _integrable(Integrable(lam(x, _power), mu2)),
    ],
    conclusion=clause(
        "transfer", Eq(of_real(integral(x, _power, mu2)), lower_integral(x, density(mu1, mu2, x) ** ell, mu2))
    ),
    title="Step 7: from real integrals to [0, ∞]",
    summary="When a power of a density is integrable, its real integral and its lower integral agree.",
    source="The formalization of the comparison",
    added=("The paper needs no such step: it has only one kind of integral.",),
    lean_name=f"{_NAMESPACE}.rn_power_lintegral",
)

STEPS = (
    step_implies_ideal, tilt_identity, exponential_domination, density_formulas, power_identities,
    jensen_reverse, jensen_forward, ennreal_transfer,
)
VARIANTS = (
    jensen_reverse.variant(
        "without_ell",
        weakening={"ell": 1 < ell},
        expected=False,
        summary="Every order above 1 is allowed, as in the paper. Below 2 the power is concave.",
    ),
    ennreal_transfer.without(
        "integrable",
        expected=False,
        summary="The power need not be integrable. Lean then reads its real integral as 0.",
    ),
)
