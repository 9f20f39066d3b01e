"""A proof, for all admissible data, that two schemes on one Brownian path come together at a given rate.

The noise cancels in their difference. The two hypotheses on the drift then bound the squared gap's
factor over a step of length h by 1 − 2αh + L²h². If that is at most 1 − ρh for every h up to γ, the
factors multiply to at most exp(−ρt). That last condition is scalar, and goes to the scalar prover.
"""

from dataclasses import replace

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.rewriting import match
from lemmalab.statements.core.terms import Term, Var, bare
from lemmalab.statements.mathlib.functions import exp, of_real
from lemmalab.statements.mathlib.linear import norm
from lemmalab.statements.papers.langevin import symbols as s
from lemmalab.statements.papers.langevin.hypotheses import contraction, gamma_pos, lipschitz
from lemmalab.statements.papers.langevin.inequalities import l2, scheme_at
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.search.scalar.engine import prove

witness = Witness()

_exponent, _span = Var("exponent"), Var("span")


def _bounded_with(exponent: Term) -> Term:
    return l2(scheme_at(s.x) - scheme_at(s.y)) ** 2 <= of_real(norm(s.x - s.y) ** 2 * exp(exponent * s.t))


@witness.prover
def contracts_on_every_path(obligation: Obligation) -> str | None:
    assumed = {bare(hypothesis) for hypothesis in obligation.hypotheses}
    exponent = (match(_bounded_with(_exponent), obligation.claim) or {}).get("exponent")
    # A match may also have renamed the drift, the step or the starts.
    if exponent is None or "t" in exponent.free or bare(obligation.claim) != _bounded_with(exponent):
        return None
    if not assumed >= {lipschitz.body, contraction.body, gamma_pos.body}:
        return None
    one_step = replace(
        obligation,
        claim=1 - 2 * s.alpha * _span + s.L**2 * _span**2 <= 1 + exponent * _span,
        variables=(*obligation.variables, _span),
        hypotheses=(*obligation.hypotheses, assume("", 0 <= _span), assume("", _span <= s.gamma)),
    )
    proof = prove(one_step)
    return proof and f"on every path, from the bound {one_step.claim} for one step ({proof})"
