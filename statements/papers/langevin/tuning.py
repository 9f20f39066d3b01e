"""What the goals of the two convex collections share: tuning by surrogate constants, or by Υ."""

from collections.abc import Sequence
from typing import NamedTuple

from lemmalab import (
    And, Definition, Hypothesis, Min, Operand, Some, Term, assume, clause, inverse, let, log, norm,
)
from lemmalab.statements.papers.langevin.hypotheses import top_step
from lemmalab.statements.papers.langevin.multilevel import (
    C1, c2_tilde, c3_tilde, c4_tilde, cost, cost_identity, enough_levels, eps, eps_range, error_clause,
    gamma0, gamma0_pos, gamma0_range, half, kappa, least_horizon, level_count_facts, r0, t_frak, tau, tau1,
    tau2, tau_le_half,
)
from lemmalab.statements.papers.langevin.setting import lipConst
from lemmalab.statements.papers.langevin.symbols import (
    B, L, a, alpha, b, c2, c3, c4, d, delta, f, omega, sigma, x0,
)

within_a_factor = (kappa, assume("kappa_ge_one", 1 <= kappa), Some(C1))
surrogates_dominate = (
    assume("c2_surrogate", c2 <= kappa * c2_tilde),
    assume("c3_surrogate", c3 <= kappa * c3_tilde),
    assume("c4_surrogate", c4 <= kappa * c4_tilde),
)
c4_tilde_pos = assume("c4_tilde_pos", 0 < c4_tilde)
surrogate_tuning = (
    *gamma0_range,
    enough_levels(c3_tilde),
    assume("t_ge_t0", least_horizon(c2_tilde, c4_tilde) <= t_frak),
    *eps_range,
    assume("warm_start", tau1(a, delta, alpha) * abs(log(eps)) + tau2(a, delta, alpha, r0, c4_tilde) <= tau),
    tau_le_half,
)
REMARK_TITLE = "Remark 4.1: tuning by constants known up to a factor"
REMARK_SUMMARY = (
    "For additive noise, Theorem 2.1 (ii) still holds when the schedule is tuned by surrogates that the true "
    "constants of (H₂)–(H₄) exceed by a factor κ at most. The error constant then depends on κ alone."
)

first_step_range = (gamma0_pos, assume("step_bound", gamma0 <= Min(top_step, half), lean="hγ₀'"))
largest_first_step = let("gamma0", top_step, lean="γ₀")
noise_size = sigma**2 * inverse(alpha) * d
step_le_half = assume("step_le_half", alpha / L**2 <= 1, lean="hαL2")
noise_bound = assume("noise_bound", 1 <= noise_size, lean="hσd")


def start_near_equilibrium(name: str) -> Hypothesis:
    return assume(name, norm(b(x0)) ** 2 <= kappa * (sigma**2 * alpha * d), lean="hbx₀")


class Tuning(NamedTuple):
    """γ₀, Υ, R, (T_r) and τ as a goal theorem sets them, and its condition on ε."""

    step: Term
    size: Term
    levels: Term
    horizons: Term
    warm_start: Term
    condition: Hypothesis

    @property
    def cost(self) -> Term:
        return cost(self.levels, self.step, self.horizons)

    def conclusion(self, estimator: Definition, cost_bound: Term) -> Term:
        estimate = estimator(
            b, sigma, x0, self.step, self.levels, self.warm_start, self.horizons, B, f, omega
        )
        return And(error_clause(estimate, lipConst), clause("cost", self.cost <= cost_bound))

    def facts(self, weak_order: Operand, cost_growth: Term) -> Sequence[Term]:
        """The condition on ε leaves τ below T_R, though not below the T_R/2 that Remark 4.1 asks for."""
        return (
            *level_count_facts(self.levels, self.size / eps, weak_order),
            cost_identity(self.levels, self.step, self.horizons, cost_growth),
            clause("warm_start_ends_in_time", self.warm_start < self.horizons(self.levels)),
        )
