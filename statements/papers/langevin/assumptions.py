"""The assumptions (H₁) to (H₄) of the multilevel theorem, as each convex namespace words them.

ConvexA1 states them for one Brownian motion and asserts that the scheme has an invariant law.
ConvexA2 states them for the motion of every level, and takes integrability as a premise.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lemmalab import And, Definition, Integrable, IsProbabilityMeasure, Notation, Term, Var, exists, forall
from lemmalab.statements.papers.langevin.inequalities import (
    bias_bound, confluence_bound, mixing_bound, spread_bound,
)
from lemmalab.statements.papers.langevin.setting import IsInvChain, IsInvGaussianChain
from lemmalab.statements.papers.langevin.symbols import (
    A1, A2, B, P, W, a, alpha, b, c1, c2, c3, c4, delta, eta0, f, gamma, level, n, pi, pi_gamma, sigma, t, x,
    x0,
)

_MEANINGS = {
    1: ("Means of f along the scheme reach their equilibrium value at rate α.", "#f, #alpha, #eta0, #c1"),
    2: ("The schemes with steps γ and γ/2 stay within c₂γ^(𝔞/2) of each other in L².", "#eta0, #a, #c2"),
    3: (
        "The invariant laws of the diffusion and of the scheme differ on f by order γ^δ.",
        "#f, #eta0, #delta, #c3",
    ),
    4: (
        "The scheme and its image under c₁ stay bounded in L², uniformly in time and step.",
        "#eta0, #c1, #c4",
    ),
}


class Assumptions(NamedTuple):
    H1: Definition
    H2: Definition
    H3: Definition
    H4: Definition


def _assumption(namespace: str, number: int, parameters: Sequence[Var], body: Term) -> Definition:
    summary, shown = _MEANINGS[number]
    latex = Notation(rf"(\mathbf{{H}}_{number})\left[{shown}\right]", 50)
    return Definition(
        f"H{number}", parameters, body, unfold=True, namespace=namespace, summary=summary, latex=latex
    )


_each_step = (gamma, 0 < gamma, gamma <= eta0)
is_invariant_law = And(IsProbabilityMeasure(pi_gamma), IsInvChain(P, b, sigma, gamma, W, pi_gamma))
is_gaussian_invariant_law = And(IsProbabilityMeasure(pi_gamma), IsInvGaussianChain(b, sigma, gamma, pi_gamma))
each_invariant_law = (pi_gamma, *is_invariant_law.children)
each_gaussian_invariant_law = (pi_gamma, *is_gaussian_invariant_law.children)
_some_law, _integrable = exists(pi_gamma, is_invariant_law), Integrable(f, pi_gamma)

first_order = Assumptions(
    H1=_assumption(
        A1,
        1,
        [P, b, sigma, W, f, alpha, eta0, c1],
        forall(*_each_step, And(_some_law, forall(*each_invariant_law, x, n, mixing_bound(W)))),
    ),
    H2=_assumption(
        A1, 2, [P, b, sigma, W, x0, eta0, a, c2], And(0 < c2, forall(*_each_step, n, confluence_bound(W)))
    ),
    H3=_assumption(
        A1,
        3,
        [P, b, sigma, W, f, pi, eta0, delta, c3],
        And(0 < c3, forall(*_each_step, And(_some_law, forall(*each_invariant_law, bias_bound)))),
    ),
    H4=_assumption(
        A1, 4, [P, b, sigma, W, x0, eta0, c1, c4], And(0 <= c4, forall(*_each_step, t, spread_bound(W)))
    ),
)

second_order = Assumptions(
    H1=_assumption(
        A2,
        1,
        [P, b, sigma, B, f, alpha, eta0, c1],
        forall(level, x, *_each_step, *each_gaussian_invariant_law, _integrable, n, mixing_bound(B(level))),
    ),
    H2=_assumption(
        A2,
        2,
        [P, b, sigma, B, x0, eta0, a, c2],
        And(0 < c2, forall(level, *_each_step, n, confluence_bound(B(level)))),
    ),
    H3=_assumption(
        A2,
        3,
        [b, sigma, f, pi, eta0, delta, c3],
        And(0 < c3, forall(*_each_step, *each_gaussian_invariant_law, _integrable, bias_bound)),
    ),
    H4=_assumption(
        A2,
        4,
        [P, b, sigma, B, x0, eta0, c1, c4],
        And(0 <= c4, forall(level, *_each_step, t, spread_bound(B(level)))),
    ),
)
