"""What only statements that were read from Lean hold: inductive types, literals and dependent functions.

Most of these notions take the sort of their value as a last argument, since the others do not settle it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from lemmalab.statements.core.definitions import Declaration, Structure
from lemmalab.statements.core.rewriting import fresh, substitute
from lemmalab.statements.core.sorts import NAT, PROP, TYPE, A, B, C, Fn
from lemmalab.statements.core.terms import ATOM, App, Lambda, Notation, Notion, Term, Var, specialised

ITSELF = Var("_itself", TYPE)
"""In the fields of an inductive type, that type."""
_SORT, _value, _argument = Var("sort", TYPE), Var("value", A), Var("argument", B)


class Variant(NamedTuple):
    """One constructor of an inductive type."""

    name: str
    fields: tuple[Var, ...]

    @property
    def is_recursive(self) -> bool:
        return any(ITSELF.name in field.sort.free for field in self.fields)

    def fields_in(self, sort: Term) -> list[Var]:
        """For a value of this sort."""
        assert isinstance(sort, App)
        values = {**sort.head.inferred(sort.arguments), ITSELF.name: sort}
        return [field.with_sort(specialised(field.sort, values)) for field in self.fields]


class Inductive(Declaration):
    def __init__(
        self, name: str, parameters: Sequence[Var], variants: Sequence[Variant], **options: Any
    ) -> None:
        super().__init__(name, parameters, TYPE, **options)
        self.variants = tuple(variants)

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.variants

    @property
    def contents(self) -> tuple[Term, ...]:
        return (*super().contents, *(field.sort for variant in self.variants for field in variant.fields))

    def place_of(self, constructor: str) -> int:
        return [variant.name for variant in self.variants].index(constructor)

    def fields_of(self, value: Term, constructor: str) -> list[Term]:
        variant = self.variants[self.place_of(constructor)]
        fields = enumerate(variant.fields_in(value.sort))
        return [App(Accessor(variant, place), value, field.sort) for place, field in fields]


class Constructor(Notion):
    """Makes a value of a structure or an inductive type from its fields."""

    def __init__(self, owner: Structure | Inductive, place: int = 0) -> None:
        fields = owner.fields if isinstance(owner, Structure) else owner.variants[place].fields
        parameters = [Var(f"field{i}", Var(f"Field{i}", TYPE)) for i in range(len(fields))]
        holes = [f"#{parameter.name}" for parameter in parameters]
        if isinstance(owner, Structure):
            # Any two proofs of a condition are equal, so the reader erased them.
            given = [f"«{f.lean or f.name}» := {hole}" for f, hole in zip(fields, holes, strict=True)]
            given += [f"«{condition.binder}» := sorry" for condition in owner.conditions]
            name, text = "mk", f"{{ {', '.join(given)} }}"
        else:
            name = owner.variants[place].name
            text = " ".join([f".«{name}»", *holes])
        lean = Notation(f"({text} : #{{sort:0}})", ATOM)
        super().__init__(f"{owner.name}.{name}", [*parameters, _SORT], _SORT, lean=lean)
        self.place = place

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.place


class Accessor(Notion):
    """One field of a value that is known to come from this constructor."""

    def __init__(self, variant: Variant, place: int) -> None:
        pattern = " ".join("field" if i == place else "_" for i in range(len(variant.fields)))
        lean = Notation(
            f"(match #{{value:0}} with | .«{variant.name}» {pattern} => field | _ => sorry)", ATOM
        )
        super().__init__(f"{variant.name}.{variant.fields[place].name}", [_value, _SORT], _SORT, lean=lean)
        self.constructor, self.place = variant.name, place

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.place


def inductive_of(sort: Term) -> Inductive | None:
    return sort.head if isinstance(sort, App) and isinstance(sort.head, Inductive) else None


CONSTRUCTOR_INDEX = Notion("ctorIdx", [_value], NAT, lean=Notation("#value.ctorIdx", ATOM))
CHOSEN = Notion(
    "choose",
    [Var("p", Fn(A, PROP))],
    A,
    lean="Classical.choose (p := #p) sorry",
    latex=Notation(r"\varepsilon\, #{p.var}.\ #{p.body}", 0),
)
"""Some value with the property. Lean does not say which."""
PI = Notion(
    "Pi",
    [Var("family", Fn(A, TYPE))],
    TYPE,
    lean=Notation("(∀ #{family.var}, #{family.body:0})", ATOM),
    latex=Notation(r"\prod_{#{family.var}} #{family.body}", 0),
)
DEPENDENT_CALL = Notion(
    "at", [_value, _argument, _SORT], _SORT, lean="#value #argument", latex=r"#value\left(#argument\right)"
)
ANY = App(Notion("any", [], TYPE, lean=Notation("_", ATOM)))
ERASED = Notion("erased", [_value], ANY, lean=Notation("#value", ATOM), latex=Notation("#value", 0))
"""A `Lambda` has one sort for all its values, so those of a dependent function hide theirs."""
DEPENDENT_FUNCTION = Notion(
    "fun",
    [Var("f", Fn(A, C)), _SORT],
    _SORT,
    lean=Notation("(#{f:0} : #{sort:0})", ATOM),
    latex=Notation("#f", 0),
)


def dependent_sort(variable: Var, sort: Term) -> Term:
    """Its variable always has the same name, so that equal sorts are equal terms."""
    index = fresh(Var("i", variable.sort), sort.free.keys() - {variable.name})
    return App(PI, Lambda(index, substitute(sort, {variable.name: index})))


def dependent_function(variable: Var, body: Term) -> Term:
    return App(DEPENDENT_FUNCTION, Lambda(variable, App(ERASED, body)), dependent_sort(variable, body.sort))
