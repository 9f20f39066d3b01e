"""The arguments that apply a statement to its counterexample."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from lemmalab.lean_bridge.disproof.values.draws import with_finite_spaces
from lemmalab.lean_bridge.disproof.values.recurrences import definition, is_left_to_equations
from lemmalab.lean_bridge.disproof.values.roots import with_roots_named
from lemmalab.lean_bridge.disproof.values.structures import instance_of, plain_type
from lemmalab.lean_bridge.disproof.values.writing import Unwritable, Values, atom, name_of
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.reading.theorems import LeanBinder, Reading
from lemmalab.statements.claims.definers import Definer, definers_of
from lemmalab.statements.core import logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import TYPE, Fin
from lemmalab.statements.core.terms import Hypothesis, Term, Var, bare

CONCLUSION = "conclusion"


class Instantiation:
    """A function that one hypothesis defines is left to Lean, which finds it from that proof by `rfl`.

    With an `owner`, the holes are named, and a function with other equations gets a definition
    whose name starts with the owner's.
    """

    def __init__(self, reading: Reading, values: Values, owner: str = "") -> None:
        self.owner, given = owner, reading.milestone.given
        self.variables = {term.name: term for term in given if isinstance(term, Var)}
        types = [variable for variable in self.variables.values() if variable.sort == TYPE]
        self.unplaced = [(c.split()[0], str(values.instance.get(t.name))) for t in types for c in t.classes]
        """The classes that no binder has taken yet, each with the model of its type."""
        plain = {t.name: plain_type(values.instance[t.name]) for t in types if t.name in values.instance}
        instance = with_finite_spaces({**values.instance, **plain}, list(self.variables.values()))
        self.values, self.openings = with_roots_named(replace(values, instance=instance))
        self.hypotheses = {term.name: term.body for term in given if isinstance(term, Hypothesis)}
        parts = [part for body in self.hypotheses.values() for part in logic.conjuncts(body)]
        self.definers = definers_of(parts, list(self.variables.values()))
        self.by_rfl = dict(self._solved_by_lean())
        """By the name of a hypothesis: the variable that it defines."""
        self.labels: list[str] = []
        self.definitions: dict[str, str] = {}
        self.is_faithful = instance == values.instance
        """False if a value was guessed or changed, so that a failure shows nothing."""
        binders = [binder for binder in reading.binders if binder.kind != "let"]
        if owner and any(
            name_of(t).endswith(".eigenvalues") for t in reading.milestone.conclusion.subterms()
        ):
            # Lean does not know their order, so a last index has to range over all of them.
            while binders and self._is_index(binders[-1]):
                binders.pop()
        self.terms = list(map(self._argument, binders))

    @property
    def tactic(self) -> str:
        is_named = self.labels and CONCLUSION not in self.labels
        return "\n".join([*self.openings, applying(self.terms, CONCLUSION if is_named else "_")])

    @property
    def declarations(self) -> str:
        """Sequences that call each other are defined together."""
        texts = list(self.definitions.values())
        is_mutual = sum(self.definers[name].is_recursive for name in self.definitions) > 1
        plain = [text for text in texts if not is_mutual or text.startswith("open")]
        together = [text for text in texts if text not in plain]
        return "\n\n".join([*plain, *(["\n".join(["mutual", *together, "end"])] if together else [])])

    def _solved_by_lean(self) -> Iterator[tuple[str, str]]:
        for name, definer in self.definers.items():
            is_wanted = self.variables[name].sort.children or name not in self.values.instance
            if is_wanted and _is_plain(definer):
                part = bare(definer.equations[0].part)
                yield from [(label, name) for label, body in self.hypotheses.items() if bare(body) == part][
                    :1
                ]

    def _is_index(self, binder: LeanBinder) -> bool:
        return binder.kind == "variable" and self.values.concrete(self.variables[binder.name].sort).is_a(Fin)

    def _argument(self, binder: LeanBinder) -> str:
        if binder.kind == "class":
            return self._instance(binder.class_name)
        if binder.kind == "variable":
            return (
                "_" if binder.name in self.by_rfl.values() else atom(self._value(self.variables[binder.name]))
            )
        if binder.name in self.by_rfl:
            return atom(_reflexivity(self.hypotheses[binder.name]))
        if not self.owner:
            return "?_"
        self.labels.append(identifier(binder.name))
        return f"?{self.labels[-1]}"

    def _instance(self, class_name: str) -> str:
        """Binders of one class are taken to come in the order of their types."""
        for entry in self.unplaced:
            if entry[0] == class_name:
                self.unplaced.remove(entry)
                return instance_of(*entry)
        return "inferInstance"

    def _value(self, variable: Var) -> str:
        name = variable.name
        if name in self.definers and is_left_to_equations(self.values.instance.get(name)):
            return self._defined(variable)
        if name in self.values.instance:
            return self.values.of(variable)
        self.is_faithful = False
        return "default"

    def _defined(self, variable: Var) -> str:
        if not self.owner:
            raise Unwritable(f"{variable.name} needs a definition")
        name = f"{self.owner}.{identifier(variable.name)}"
        if variable.name not in self.definitions:
            # The guards and the first terms are those of the counterexample only in the usual cases.
            self.is_faithful, self.definitions[variable.name] = False, ""
            text = definition(name, variable, self.definers[variable.name], self.values, self._typed)
            # It moves behind the definitions that it uses.
            del self.definitions[variable.name]
            self.definitions[variable.name] = text
        return name

    def _typed(self, variable: Var) -> str:
        value = self._value(variable)
        if variable.sort == TYPE or variable.name in self.definitions:
            return atom(value)
        return f"({value} : {self.values.type_text(variable.sort)})"


def applying(arguments: list[str], label: str = "_") -> str:
    """The false claim is cleared, as a tactic could otherwise prove anything from it."""
    return f"intro claim\nrefine absurd (@claim {' '.join(arguments)}) ?{label} <;> clear claim"


def leading_types(reading: Reading, model: str) -> list[str]:
    """The arguments that give this model to all the type variables that the statement starts with."""
    types = {term.name for term in reading.milestone.given if isinstance(term, Var) and term.sort == TYPE}
    leading = takewhile(lambda binder: binder.kind == "class" or binder.name in types, reading.binders)
    return ["inferInstance" if binder.kind == "class" else atom(model) for binder in leading]


def exhibiting(reading: Reading, values: Values) -> str:
    """The tactic that gives an ∃ the value of the first variable."""
    first = next(iter(reading.milestone.given), None)
    if not isinstance(first, Var):
        raise Unwritable("it binds no variable")
    values, openings = with_roots_named(values)
    return "\n".join([*openings, f"refine ⟨{values.of(first)}, ?_⟩"])


def _is_plain(definer: Definer) -> bool:
    """Whether it is `∀ x y, f x y = value`, with no f in the value."""
    equation, *others = definer.equations
    is_general = all(p.variable and (p.stride, p.shift) == (1, 0) for p in equation.patterns)
    return is_general and equation.is_exact and not (others or equation.guards or definer.is_recursive)


def _reflexivity(claim: Term) -> str:
    count = 0
    while (claim := bare(claim)).is_a(logic.FORALL):
        claim, count = as_lambda(claim.children[0]).body, count + 1
    return f"@fun {'_ ' * count}=> " * bool(count) + ("by rfl" if claim.is_a(logic.IFF) else "rfl")
