"""The hypotheses that recur, each under the name by which a variant drops it."""

from fractions import Fraction

from lemmalab import Integrable, IsProbabilityMeasure, Min, Term, assume, forall, instance, norm
from lemmalab.statements.papers.langevin.setting import (
    CondC, IsAddSolution, IsInvDiffusion, IsStandardBrownian, has_lipschitz_constant,
)
from lemmalab.statements.papers.langevin.symbols import (
    B, L, Omega, P, W, X, Xsol, alpha, b, d, eta0, f, gamma, level, pi, pi_gamma, sigma, x, y,
)

HALF = Fraction(1, 2)
top_step = alpha / (2 * L**2)

probability_space = (Omega, P, instance("", IsProbabilityMeasure(P)))
one_motion = (W, assume("brownian", IsStandardBrownian(P, W), lean="hW"))
level_motions = (B, assume("brownian", forall(level, IsStandardBrownian(P, B(level))), lean="hB"))

lipschitz = assume("lipschitz", forall(x, y, norm(b(x) - b(y)) <= L * norm(x - y)), lean="hLip")
contraction = assume("contraction", CondC(b, alpha), lean="hC")
alpha_pos = assume("alpha_pos", 0 < alpha, lean="hα")
alpha_le_L = assume("alpha_le_L", alpha <= L, lean="hαL")
alpha_le_one = assume("alpha_le_one", alpha <= 1, lean="hα1")
alpha_le_L_and_one = assume("alpha_le_L", alpha <= Min(L, 1), lean="hαL")
sigma_pos = assume("sigma_pos", 0 < sigma, lean="hσ")
d_pos = assume("d_pos", 0 < d, lean="hd")
contractive_drift = (b, L, alpha, sigma, lipschitz, contraction, alpha_pos)

gamma_pos = assume("gamma_pos", 0 < gamma, lean="hγ")
step_bound = assume("step_bound", gamma <= top_step, lean="hγL")
strict_step_bound = assume("step_bound", gamma < Min(top_step, 1), lean="hγL")
step_range = (
    eta0,
    assume("eta0_pos", 0 < eta0, lean="hη₀"),
    assume("step_bound", eta0 <= Min(top_step, HALF), lean="hη₀L"),
)

solution = (X, assume("solution", IsAddSolution(b, sigma, W, x, X), lean="hX"))
f_lipschitz = assume("f_lipschitz", has_lipschitz_constant(f), lean="hf")
f_integrable = assume("f_integrable", Integrable(f, pi), lean="hfπ")
f_integrable_for_scheme = assume("f_integrable", Integrable(f, pi_gamma), lean="hfπγ")


def invariant_diffusion(motion: Term, *, bracketed: bool = True) -> tuple[Term, ...]:
    """A solution from every start, and a probability π that they keep.

    Lean takes "π is a probability" in square brackets in some statements and as a premise in others.
    """
    is_probability = IsProbabilityMeasure(pi)
    return (
        Xsol,
        assume("solution", forall(x, IsAddSolution(b, sigma, motion, x, Xsol(x))), lean="hX"),
        pi,
        instance("", is_probability) if bracketed else is_probability,
        assume("invariant", IsInvDiffusion(P, Xsol, pi), lean="hπ"),
    )


def invariant_scheme(invariance: Term) -> tuple[Term, ...]:
    return (
        pi_gamma,
        instance("", IsProbabilityMeasure(pi_gamma)),
        assume("scheme_invariant", invariance, lean="hπγ"),
    )
