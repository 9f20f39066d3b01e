"""Two theorems that the comparison rests on: the moment of the bias, and the ideal law as a tilt."""

from lemmalab import (
    NNREAL, And, Definition, Eq, Integrable, LipschitzWith, Measurable, Milestone, Term, Var, assume, clause,
    exp, first, forall, gradient, integral, lam, let, norm, of_real, second,
)
from lemmalab.statements.mathlib.measures import tilted, with_density
from lemmalab.statements.papers.renyi.setting import (
    FORS, NAMESPACE, STANDING, E, K, P, V, a, along_arc, centre, differentiable, ell, epsilon, estimator, eta,
    eta_pos, f, gaussian_at, h, m, mB, nu, q, qhat, x, x0, xp, y,
)
from lemmalab.statements.papers.renyi.vocabulary import volume

excess_growth = exp(2 * ell * V(x)) - 1
bias_growth = exp(2 * ell * abs(m(x) - mB(x))) - 1

mean_exponential = Milestone(
    "renyi.clipped_mean_exponential",
    given=[*STANDING, h, q, P, nu, m, mB, V, qhat, K],
    conclusion=And(
        clause("m_measurable", Measurable(m)),
        clause("mb_measurable", Measurable(mB)),
        clause("v_measurable", Measurable(V)),
        clause("pointwise", forall(x, And(0 <= V(x), abs(m(x) - mB(x)) <= V(x)))),
        clause("proposal_integrable", Integrable(lam(x, excess_growth), q)),
        clause("proposal_bound", integral(x, excess_growth, q) <= 2 * exp(-K)),
        clause("output_integrable", Integrable(lam(x, excess_growth), qhat)),
        clause("output_bound", integral(x, excess_growth, qhat) <= epsilon),
        clause("error_integrable", Integrable(lam(x, bias_growth), qhat)),
        clause("error_bound", integral(x, bias_growth, qhat) <= epsilon),
    ),
    title="Exponential moment of the clipping bias",
    summary="Clipping the estimator shifts its mean by no more than the mean excess V. Under the proposal "
    "and under the sampler's output, the exponential moment of that excess is within an exponentially small "
    "distance of 1.",
    source=f"{FORS}, Appendix D.1, Claim 2 and (18)",
    added=("The factor 2 comes from the paper's proof. Its Claim 1 is printed without it.",),
    lean_name=f"{NAMESPACE}.ClippedMeanExponential.clipped_mean_exponential",
    depends_on=("renyi.clipped_gradient_program",),
)

_beta, _draw = Var("beta", NNREAL), Var("s", a.sort)
_curried = Definition(
    estimator.name,
    [f, centre, xp, x, _draw],
    along_arc(centre, x, first(_draw), second(_draw)),
    summary=estimator.summary,
    latex=r"W_{#f, #h, #xp}\left(#x, #s\right)",
)
G = let("G", gaussian_at(x0))
curried_mean = let("m", lam(x, integral(_draw, _curried(f, h, xp, x, _draw), nu)))
U = let("U", lam(x, f(x) + norm(x - x0) ** 2 / (2 * eta)), lean="V")


def _normalizable(name: str, weight: Term, measure: Term) -> tuple[Term, Term]:
    return (
        clause(f"{name}_integrable", Integrable(lam(x, weight), measure)),
        clause(f"{name}_positive", 0 < integral(x, weight, measure)),
    )


_gibbs = with_density(volume(E), lam(x, of_real(exp(-U(x)) / integral(y, exp(-U(y)), volume(E)))))

ideal_law = Milestone(
    "renyi.ideal_rgo_identification",
    given=[
        E, f, differentiable, _beta, assume("lipschitz", LipschitzWith(_beta, gradient(f)), lean="hlip"),
        eta, eta_pos, assume("step", _beta * eta < 1, lean="hstep"), x0, xp, h, P, nu, G, q, curried_mean, U,
    ],
    conclusion=And(
        *_normalizable("gaussian", exp(-f(x)), G),
        *_normalizable("mean", exp(curried_mean(x)), q),
        *_normalizable("volume", exp(-U(x)), volume(E)),
        clause("tilt_equality", Eq(tilted(q, curried_mean), tilted(G, lam(x, -f(x))))),
        clause("density", Eq(tilted(q, curried_mean), _gibbs)),
    ),
    title="The ideal oracle as a tilt of the proposal",
    summary="When βη < 1, tilting the Gaussian proposal by the unclipped mean of the estimator gives exactly "
    "the restricted Gaussian oracle, whose density is proportional to exp(−f(x) − ‖x − x₀‖²/(2η)).",
    source=f"{FORS}, Appendix D.1, the target of (18)",
    added=("β = 0 and dimension 0 are allowed.",),
    lean_name=f"{NAMESPACE}.IdealRGOIdentification.ideal_rgo_identification",
)

VARIANTS = (ideal_law.without("step", expected=False, summary="Any step is allowed, also βη ≥ 1."),)
