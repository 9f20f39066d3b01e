"""Show that no function or set has a property, by leaving its value free wherever it is met.

The inner quantifiers are then tried at a few points only. That asks less than the property does, so it can
show that nothing has it, and never that something does.
"""

from collections.abc import Hashable
from typing import Any

from lemmalab.statements.core import logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import SetOf
from lemmalab.statements.core.terms import ARROW, App
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.propositions import Prop, all_of, deny, implies, leaning
from lemmalab.witnesses.grounding.quantifiers import closed_over
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.members import Members, Sets, key_if_concrete
from lemmalab.witnesses.library.carriers.numbers import PROPOSITIONS, REALS, Numbers
from lemmalab.witnesses.library.language import SHORTCUTS
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Node

_MAX_FREE = 40
_PREFIX = "?free"
"""No quantifier or search offers values for such a name, so a meaning that needs them stays unknown."""


class _Freedom:
    def __init__(self) -> None:
        self.variables: list[Node] = []
        self.conditions: list[Prop] = []

    def value(self, carrier: Carrier) -> Any:
        if type(carrier) is Functions:
            return self._function(carrier.source, carrier.target)
        if isinstance(carrier, Sets) and not carrier.is_finite:
            return Members(carrier.points, self._function(carrier.points, PROPOSITIONS))
        if carrier is PROPOSITIONS:
            return scalars.below(0, self._variable(REALS))
        if not isinstance(carrier, Numbers):
            raise NoMethod(f"a value of {carrier.name} cannot be left free")
        self.conditions.append(carrier.admits(number := self._variable(carrier)))
        return number

    def _variable(self, numbers: Numbers) -> Node:
        if len(self.variables) == _MAX_FREE:
            raise NoMethod("a function is met at too many points")
        self.variables.append(current().fresh(numbers.kind, _PREFIX))
        return self.variables[-1]

    def _function(self, source: Carrier, target: Carrier) -> Any:
        known: dict[Hashable, Any] = {}

        def function(argument: Any) -> Any:
            key = key_if_concrete(source, argument)
            key = self._formulas(source, argument) if key is None else key
            if key not in known:
                known[key] = self.value(target)
            return known[key]

        return function

    def _formulas(self, source: Carrier, argument: Any) -> Hashable:
        """One value cannot stand for those at all values of a bound variable, which must be sampled."""
        formulas = tuple(source.coordinates(argument))
        names = {name for x in formulas if isinstance(x, Node) for name in x.free}
        if others := names - {x.name for x in self.variables} - current().enclosures.keys():
            raise NeedsValue(frozenset(others))
        return _Freedom, formulas


def _holds_of_all(carrier: Carrier, predicate: Any) -> bool:
    """False also where that is not shown."""
    run, freedom = current(), _Freedom()
    was_deferred, was_sketched = run.is_deferred, run.is_sketched
    run.is_sketched = False
    try:
        claim = predicate(freedom.value(carrier))
        is_shown = closed_over(freedom.variables, implies(all_of(freedom.conditions), claim)) is True
        return is_shown and not run.is_sketched
    except (NeedsValue, NoMethod, Undecided):
        return False
    finally:
        run.is_deferred, run.is_sketched = was_deferred, was_sketched


def _over_functions(term: App, plain: Code) -> Code | None:
    function, is_universal = as_lambda(term.arguments[0]), term.is_a(logic.FORALL)
    if not function.variable.sort.is_a(ARROW, SetOf):
        return None
    predicate, sort = compiled(function), compiled(function.variable.sort)

    def truth(bindings: Bindings) -> Prop:
        found: Prop = plain(bindings)
        if (
            not isinstance(found, Node)
            or not current().is_closed(found)
            or leaning(found) is (not is_universal)
        ):
            return found
        holds = predicate(bindings)
        test = holds if is_universal else lambda value: deny(holds(value))
        return is_universal if _holds_of_all(sort(bindings), test) else found

    return truth


SHORTCUTS.append(_over_functions)
