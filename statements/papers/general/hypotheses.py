"""The binders that the milestones of this collection share, in Lean's order."""

from lemmalab import And, Hypothesis, Integrable, IsProbabilityMeasure, assume, forall, instance, substitute
from lemmalab.statements.papers.general.setting import H1, H2, H3, H4, each_step, laws, sigma
from lemmalab.statements.papers.langevin.hypotheses import f_lipschitz
from lemmalab.statements.papers.langevin.multilevel import b_lipschitz
from lemmalab.statements.papers.langevin.setting import has_lipschitz_constant
from lemmalab.statements.papers.langevin.symbols import (
    B, P, W, a, alpha, b, c1, c2, c3, c4, delta, eta0, f, gamma, level, pi, x0,
)

diffusion = (b, sigma, b_lipschitz, assume("sigma_lipschitz", has_lipschitz_constant(sigma), lean="hσ"))
test_function = (f, f_lipschitz)
limit_laws = (pi, instance("", IsProbabilityMeasure(pi)), laws)
laws_are_probabilities = assume(
    "probabilities", forall(*each_step, IsProbabilityMeasure(laws(gamma))), lean="hπγ"
)
f_integrable = (
    assume("f_integrable", Integrable(f, pi), lean="hfπ"),
    assume("f_integrable", forall(*each_step, Integrable(f, laws(gamma))), lean="hfπγ"),
)
a_range = assume("a_range", And(1 <= a, a <= 2), lean="h𝔞")

h1 = assume("h1", H1(P, b, sigma, W, f, laws, alpha, eta0, c1), lean="hH1")
h2 = assume("h2", H2(P, b, sigma, W, x0, eta0, a, c2), lean="hH2")
h3 = assume("h3", H3(f, pi, laws, eta0, a, delta, c3), lean="hH3")
h4 = assume("h4", H4(P, b, sigma, W, x0, eta0, c1, c4), lean="hH4")


def on_every_level(assumption: Hypothesis) -> Hypothesis:
    claim = forall(level, substitute(assumption.body, {W.name: B(level)}))
    return assume(assumption.name, claim, lean=assumption.binder)


all_assumptions = (on_every_level(h1), on_every_level(h2), h3, on_every_level(h4))
