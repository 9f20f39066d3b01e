"""Give a goal's variables their values, each when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, Protocol
from weakref import proxy

from lemmalab.statements.claims.definers import Definer, Equation, Pattern, affine
from lemmalab.statements.core import logic
from lemmalab.statements.core.arithmetic import QUOTIENT, SUBTRACT
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import NAT, PNAT, TYPE
from lemmalab.statements.core.terms import Num, Term, Var, bare
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, unknown
from lemmalab.witnesses.grounding.recurrences import Recurrence
from lemmalab.witnesses.grounding.run import NeedsValue, Run, current
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Node

_SHALLOW = 20
"""So many terms of a recurrence may wait on each other."""


class Start(NamedTuple):
    """What a defined function is wherever no equation says. Its first `pinned` terms overrule them."""

    otherwise: Callable[[], Any]
    pinned: int = 0


class Source(Protocol):
    def value(self, variable: Var, carrier: Carrier | None, definer: Definer | None) -> Any:
        """A type has no carrier. With a definer, a `Start` asks that its equations be followed."""


class Valuation:
    """Use it while its `run` is active, and keep it for as long as that is used."""

    def __init__(self, goal: Goal, source: Source, run: Run) -> None:
        self.goal, self.source, self.run = goal, source, run
        self.variables = {variable.name: variable for variable in goal.variables}
        self.values: dict[str, Any] = {}
        self.carriers: dict[str, Carrier] = {}
        self.starts: dict[str, Start] = {}
        """Of the variables that follow their equations."""
        self._pending: set[str] = set()
        # Were they to hold each other, every attempt's values would be left to the collector.
        run.lookup = partial(Valuation.lookup, proxy(self))

    def lookup(self, name: str) -> Any:
        if name not in self.values:
            if name in self._pending:
                raise NoMethod(f"{name} is defined through itself")
            self._pending.add(name)
            try:
                self.values[name] = self._resolved(self.variables[name])
            finally:
                self._pending.discard(name)
            for other in self._mentioned(name):
                self.lookup(other)
        return self.values[name]

    def _mentioned(self, name: str) -> Iterator[str]:
        """What its equations rest on. A quantifier must know their horizon before it starts."""
        for equation in self.goal.definers[name].equations if name in self.starts else ():
            yield from (other for other in equation.part.free if other not in self._pending)

    def _resolved(self, variable: Var) -> Any:
        name, definer = variable.name, self.goal.definers.get(variable.name)
        if variable.sort == TYPE:
            return self.source.value(variable, None, None)
        carrier = self.carriers[name] = evaluated(variable.sort)
        value = self.source.value(variable, carrier, definer)
        if definer is None or not isinstance(value, Start):
            return value
        self.starts[name] = value
        if not definer.equations[0].patterns:
            return evaluated(definer.equations[0].value)
        order = max(equation.index.shift for equation in definer.equations)
        self.run.horizon = max(self.run.horizon, max(order, value.pinned) + bool(order or value.pinned))
        return _Defined(name, carrier, definer, value).itself

    def truth(self, part: Term) -> Prop:
        """Of one conjunct of a hypothesis."""
        try:
            for name in part.free:
                self.lookup(name)
            for name in part.free.keys() & self.starts.keys():
                for equation in self.goal.definers[name].equations:
                    if equation.part == part:
                        return all_of(self._exceptions(name, equation))
        except (NoMethod, Undecided) as error:
            return unknown(str(error))
        holds: Prop = evaluated(part)
        return holds

    def _exceptions(self, name: str, equation: Equation) -> Iterator[Prop]:
        """It holds by construction, except at the indices where something overrules it."""
        definer, index = self.goal.definers[name], equation.index
        pinned = set(range(self.starts[name].pinned))
        if index.variable is None:
            if equation.patterns and index.shift in pinned:
                yield evaluated(equation.part)
            return
        pinned |= {other.index.shift for other in definer.equations if other.index.variable is None}
        for place in sorted(pinned):
            fits, counter = _matched(index, place)
            if fits is True:
                yield evaluated(_without(index.variable, equation.part), {index.variable.name: counter})
        if definer.is_recursive and (reach := _reach(equation.part)):
            # Where n - 1 stops at 0, a recursion may go round in a circle. Then these have no value.
            rest = _without(index.variable, equation.part)
            first = int(index.variable.sort == PNAT)
            yield from (evaluated(rest, {index.variable.name: place}) for place in range(first, reach + 1))


def _reach(value: Term) -> int:
    """How far below the index a call may subtract, or by how much it may divide it."""
    steps = (term for term in value.subterms() if term.is_a(SUBTRACT, QUOTIENT) and term.sort == NAT)
    gaps = (bare(step.children[1]) for step in steps if step.is_a(SUBTRACT) or affine(step.children[0]))
    return max((int(gap.value) for gap in gaps if isinstance(gap, Num)), default=0)


def _without(variable: Var, claim: Term) -> Term:
    """With the ∀ of this variable left out."""
    claim = bare(claim)
    if claim.is_a(logic.IMPLIES):
        return logic.IMPLIES(claim.children[0], _without(variable, claim.children[1]))
    function = as_lambda(claim.children[0])
    if function.variable == variable:
        return function.body
    return logic.forall(function.variable, _without(variable, function.body))


def _matched(pattern: Pattern, argument: Any) -> tuple[Prop, Any]:
    """Whether the argument fits, and the value of the pattern's variable if so."""
    if pattern.variable is None:
        return scalars.equal(argument, pattern.shift), None
    if (pattern.stride, pattern.shift) == (1, 0):
        return True, argument
    rest = scalars.subtract(argument, pattern.shift)
    is_multiple = pattern.stride == 1 or scalars.equal(scalars.remainder(rest, pattern.stride), 0)
    counter = rest if pattern.stride == 1 else scalars.quotient(rest, pattern.stride)
    first = {NAT: 0, PNAT: 1}.get(pattern.variable.sort)
    return both(is_multiple, first is None or scalars.at_most(first, counter)), counter


class _Defined:
    """A function given by equations."""

    def __init__(self, name: str, carrier: Any, definer: Definer, start: Start) -> None:
        self.name, self.definer, self.start = name, definer, start
        self.arity = max(len(equation.patterns) for equation in definer.equations)
        self.targets = [carrier]
        """The carrier of what is left after each number of arguments."""
        for _ in range(self.arity):
            self.targets.append(self.targets[-1].target)
        self.reached = 0
        is_derived = self.arity > 1 and not any(
            e.index.shift or name in e.value.free or _reach(e.part) for e in definer.equations
        )
        self._has_memory = definer.is_recursive and not is_derived
        """Not so if each term is given by other sequences at the same index, as a step is by the state."""
        self.itself = self.function(())
        self._recurrence = Recurrence(
            self.itself, self.targets[1], is_sequence=carrier.source.first_index == 0
        )
        self._pending: set[tuple[Any, ...]] = set()

    def function(self, given: tuple[Any, ...]) -> Callable[[Any], Any]:
        function = remembering(lambda argument: self._at((*given, argument)))
        if given or not self.definer.is_recursive:
            return function

        def in_order(index: Any) -> Any:
            # Going up term by term keeps the stack shallow.
            while type(index) is int and self.reached + _SHALLOW < index and self.arity == 1:
                self.reached += 1
                function(self.reached)
            return function(index)

        return in_order if self.definer.equations[-1].index.stride == 1 else function

    def _at(self, arguments: tuple[Any, ...]) -> Any:
        current().spend(3)
        index = arguments[0]
        if len(arguments) == 1 and isinstance(index, Node):
            if self._has_memory and (assumed := self._recurrence.assumed(index)) is not None:
                return assumed
            if self.start.pinned and scalars.at_most(self.start.pinned, index) is not True:
                raise NeedsValue(index.free)
        if len(arguments) < self.arity:
            return self.function(arguments)
        is_pinned = self.start.pinned and not isinstance(index, Node) and index < self.start.pinned
        if arguments in self._pending:
            raise NoMethod(f"{self.name} is defined through itself")
        self._pending.add(arguments)
        try:
            value = self._by(() if is_pinned else self.definer.equations, arguments)
            return self._recurrence.kept(value) if self.definer.is_recursive else value
        finally:
            self._pending.discard(arguments)

    def _by(self, equations: Sequence[Equation], arguments: tuple[Any, ...]) -> Any:
        if not equations:
            return _applied(self.start.otherwise(), arguments)
        equation = equations[0]
        matches = [_matched(*pair) for pair in zip(equation.patterns, arguments, strict=False)]
        bindings = {
            pattern.variable.name: value
            for pattern, (_, value) in zip(equation.patterns, matches, strict=True)
            if pattern.variable is not None
        }
        fits = all_of(chain((fits for fits, _ in matches), (evaluated(g, bindings) for g in equation.guards)))
        if fits is False:
            return self._by(equations[1:], arguments)
        value = _applied(evaluated(equation.value, bindings), arguments[len(equation.patterns) :])
        return (
            value
            if fits is True
            else self.targets[-1].choose(fits, value, self._by(equations[1:], arguments))
        )


def _applied(function: Any, arguments: Sequence[Any]) -> Any:
    for argument in arguments:
        function = function(argument)
    return function
