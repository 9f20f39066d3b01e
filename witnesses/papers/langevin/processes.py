"""Rules that give the schemes, the diffusion and their invariant laws as states of a model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.statements.core.logic import exists, exists_unique, forall, lam
from lemmalab.statements.core.sorts import Fn
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.functions import to_nnreal
from lemmalab.statements.mathlib.measures import Integrable, push_forward
from lemmalab.statements.papers.langevin import symbols as s
from lemmalab.statements.papers.langevin.assumptions import is_gaussian_invariant_law, is_invariant_law
from lemmalab.statements.papers.langevin.setting import (
    IsAddSolution,
    IsInvDiffusion,
    IsStandardBrownian,
    eulerChain,
    eulerCont,
)
from lemmalab.witnesses.evaluation.evaluator import as_formula
from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Inadmissible, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.papers.langevin.hypotheses import BOUNDS, Function, is_lipschitz_function
from lemmalab.witnesses.papers.langevin.means import Random
from lemmalab.witnesses.papers.langevin.model import Model
from lemmalab.witnesses.papers.langevin.states import Equilibrium, Scheme, Solution
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.formula import Array

witness = Witness()

Y = Var("Y", Fn(s.Omega, s.State))
_INVARIANCES = (is_invariant_law, is_gaussian_invariant_law)


@dataclass(frozen=True)
class Motion:
    """A standard Brownian motion. Those of different levels are told apart, and never mixed."""

    level: int | None = None


@dataclass(frozen=True)
class Driven(Random):
    """A random vector that is a function of one Brownian motion."""

    motion: Motion


@dataclass(frozen=True)
class Diffusion:
    """The solutions of a model on one motion: call it on a start if it has none, and then on a time."""

    model: Model
    motion: Motion
    start: tuple[Quantity, ...] | None = None

    def __call__(self, argument: Any) -> "Diffusion | Driven":
        if self.start is None:
            return Diffusion(self.model, self.motion, tuple(argument))
        return Driven(self.model, Solution(self.start, argument), self.motion)


def model_of(b: Function, sigma: Quantity, d: Quantity) -> Model:
    return Model(as_formula(b, int(d)), sigma)


def _unmoved(start: Array, time: Quantity = ZERO) -> Scheme:
    """No whole step: Lean's ⌊t/γ⌋₊ is 0 when γ is not positive, and a step of length 0 does nothing."""
    return Scheme(tuple(start), Quantity.of(1), 0, time)


@witness.choice(s.W, IsStandardBrownian(s.P, s.W))
def _motion() -> Motion:
    return Motion()


@witness.choice(s.B, forall(s.level, IsStandardBrownian(s.P, s.B(s.level))))
def _motions() -> Any:
    return lambda level: Motion(int(level))


@witness.default(s.level)
def _any_level() -> int:
    """The levels' motions have one law, so the first stands for all."""
    return 0


@witness.default(s.eta0)
def _longest_step(gamma: Quantity) -> Quantity:
    """A bound that holds for all steps up to η₀ is at its weakest when η₀ is the step itself."""
    return gamma


@witness.value(eulerChain(s.b, s.sigma, s.gamma, s.x, s.W, s.n))
def _chain(
    b: Function, sigma: Quantity, gamma: Quantity, x: Array, W: Motion, n: Quantity, d: Quantity
) -> Driven:
    state = Scheme(tuple(x), gamma, int(n)) if gamma.sign() else _unmoved(x)
    return Driven(model_of(b, sigma, d), state, W)


@witness.value(eulerCont(s.b, s.sigma, s.gamma, s.x, s.W, s.t))
def _scheme(
    b: Function, sigma: Quantity, gamma: Quantity, x: Array, W: Motion, t: Quantity, d: Quantity
) -> Driven:
    if gamma.sign() in (-1, 0):
        return Driven(model_of(b, sigma, d), _unmoved(x, t), W)
    steps = int(elementary.floor(t / gamma))
    return Driven(model_of(b, sigma, d), Scheme(tuple(x), gamma, steps, t - gamma * steps), W)


_end = to_nnreal(s.gamma)


@witness.value(lam(s.omega, s.y + s.gamma * s.b(s.y) + s.sigma * s.W(_end, s.omega)))
def _one_step(b: Function, sigma: Quantity, gamma: Quantity, y: Array, W: Motion, d: Quantity) -> Driven:
    return _chain(b, sigma, gamma, y, W, Quantity.of(1), d)


@witness.choice(s.X, IsAddSolution(s.b, s.sigma, s.W, s.x, s.X))
def _solution(b: Function, sigma: Quantity, W: Motion, x: Array, d: Quantity) -> Diffusion:
    return Diffusion(model_of(b, sigma, d), W, tuple(x))


@witness.choice(s.Xsol, forall(s.x, IsAddSolution(s.b, s.sigma, s.W, s.x, s.Xsol(s.x))))
def _solutions(b: Function, sigma: Quantity, W: Motion, d: Quantity) -> Diffusion:
    return Diffusion(model_of(b, sigma, d), W)


@witness.choice(s.pi, IsInvDiffusion(s.P, s.Xsol, s.pi))
def _invariant_law(Xsol: Diffusion) -> Random:
    return Random(Xsol.model, Equilibrium())


@witness.choice(s.pi_gamma, *(invariance.children[1] for invariance in _INVARIANCES))
def _invariant_law_of_scheme(b: Function, sigma: Quantity, gamma: Quantity, d: Quantity) -> Random:
    """A step of length 0 keeps every law, a point mass among them."""
    return Random(
        model_of(b, sigma, d), Equilibrium(gamma) if gamma.sign() else _unmoved(np.full(int(d), ZERO))
    )


@witness.value(push_forward(s.P, Y))
def _law_of(Y: object) -> Any:
    return Y if isinstance(Y, Random) else NotImplemented


@witness.value(
    *(some(s.pi_gamma, invariance) for invariance in _INVARIANCES for some in (exists, exists_unique))
)
def _has_one_invariant_law(b: Function, sigma: Quantity, gamma: Quantity, d: Quantity) -> Truth:
    """A step that contracts on every path has exactly one. An affine step that expands has none."""
    model = model_of(b, sigma, d)
    try:
        for part in dict.fromkeys(part for _, part in model.blocks):
            if part.is_affine:
                part.gaussian(Equilibrium(gamma))
            elif (regularity.step_factor(part.drift, gamma) - 1).sign() != -1:
                raise NoMethod("one step of the scheme is not shown to contract")
    except Inadmissible:
        return Truth.shown(False, "an eigenvalue of the step outside the unit disc")
    return Truth.shown(True, "contraction of one step")


@witness.value(Integrable(s.f, s.pi))
def _is_integrable(f: Function, pi: object, d: Quantity) -> Any:
    """The laws here have Gaussian tails."""
    if not isinstance(pi, Random):
        return NotImplemented
    function = as_formula(f, int(d))
    is_tame = is_lipschitz_function(function, d).holds or function.expression.is_polynomial()
    return Truth.shown(True if is_tame else None, BOUNDS)
