"""The nodes of a statement.

They derive from `sympy.Basic`, not `Expr`, so nothing is reordered or simplified. As in Lean, a
type (here a *sort*) is itself a term, and `Lambda` is the only binder: ∀, ∃, Σ and ∫ are notions
applied to one. Variables are told apart by name, which is also their key in an instance file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from sympy.core.symbol import Str

from lemmalab.statements.errors import StatementError

if TYPE_CHECKING:
    # Under sympy's untyped Basic, a checker would take `0 < x` for a comparison of two ints.
    class Basic:
        args: tuple[Any, ...]
        func: Callable[..., Any]

        def __new__(cls, *args: Any) -> Self: ...

else:
    from sympy import Basic

Operand: TypeAlias = "Term | int | Fraction"


def _arithmetic() -> ModuleType:
    # The operators are notions, which are built from these classes.
    from lemmalab.statements import arithmetic

    return arithmetic


def _operator(name: str, *, reflected: bool = False) -> Callable[[Term, Operand], Term]:
    def method(self: Term, other: Operand) -> Term:
        result: Term = getattr(_arithmetic(), name)(*((other, self) if reflected else (self, other)))
        return result

    return method


class Term(Basic):
    """A typed node. `==` is structural; the proposition a = b is `Eq(a, b)`."""

    sort: Term
    __array_ufunc__ = None

    @property
    def children(self) -> tuple[Term, ...]:
        return tuple(argument for argument in self.args if isinstance(argument, Term))

    def rebuilt(self, children: Sequence[Term]) -> Term:
        """The same node on other children."""
        remaining = iter(children)
        rebuilt: Term = self.func(*(next(remaining) if isinstance(old, Term) else old for old in self.args))
        return rebuilt

    @cached_property
    def free(self) -> Mapping[str, Var]:
        """The free variables by name, in order of appearance, those of their sorts included."""
        found: dict[str, Var] = {}
        for child in self.children:
            found.update(child.free)
        return found

    @cached_property
    def open_locals(self) -> frozenset[Local]:
        """The `let` names used here and not introduced here."""
        return frozenset().union(*(child.open_locals for child in self.children))

    @property
    def free_symbols(self) -> set[Var]:
        return set(self.free.values())

    def subterms(self) -> Iterator[Term]:
        """Each distinct node once, parents first. Definitions stay folded."""
        seen, pending = set(), [self]
        while pending:
            term = pending.pop()
            if term not in seen:
                seen.add(term)
                yield term
                pending.extend(reversed(term.children))

    def is_a(self, *notions: Notion) -> bool:
        return False

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("quotient"), _operator("quotient", reflected=True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", reflected=True)
    __pow__, __rpow__ = _operator("power"), _operator("power", reflected=True)
    # Python hands `0 < x` over as `x > 0`, so both are stored as Mathlib writes them.
    __le__, __ge__ = _operator("at_most"), _operator("at_most", reflected=True)
    __lt__, __gt__ = _operator("below"), _operator("below", reflected=True)

    def __neg__(self) -> Term:
        negated: Term = _arithmetic().negate(self)
        return negated

    def __abs__(self) -> Term:
        size: Term = _arithmetic().absolute(self)
        return size

    def __call__(self, *arguments: Operand) -> Term:
        applied: Term = _arithmetic().apply(self, *arguments)
        return applied

    def __bool__(self) -> bool:
        if self.sort == PROP:
            raise StatementError(f"{self} has no truth value in Python: write And(a < b, b < c)")
        return True

    def __str__(self) -> str:
        from lemmalab.statements.text import text

        return text(self)

    __repr__ = __str__


class Var(Term):
    """A variable. `lean` and `latex` say how it prints where that differs from its name.

    A type variable lists its Mathlib `classes`, and is `silent` if papers leave its points out (ω).
    """

    name: str
    lean: str | None
    latex: str | None
    implicit: bool
    classes: tuple[str, ...]
    silent: bool
    is_Atom = True

    def __new__(
        cls,
        name: str,
        sort: Term | None = None,
        lean: str | None = None,
        latex: str | None = None,
        implicit: bool = False,
        classes: Sequence[str] = (),
        silent: bool = False,
    ) -> Var:
        variable: Var = super().__new__(cls)
        variable.name, variable.sort = name, REAL if sort is None else sort
        variable.lean, variable.latex, variable.implicit = lean, latex, implicit
        variable.classes, variable.silent = tuple(classes), silent
        return variable

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self.sort, self.lean, self.latex, self.implicit, self.classes, self.silent

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.sort

    def with_sort(self, sort: Term) -> Var:
        return Var(self.name, sort, *self.__getnewargs__()[2:])

    @cached_property
    def free(self) -> Mapping[str, Var]:
        return {**self.sort.free, self.name: self}


class Num(Term):
    """A numeral: a whole number or a terminating decimal, never negative."""

    value: Fraction
    is_Atom = True

    def __new__(cls, value: int | Fraction, sort: Term) -> Num:
        numeral: Num = super().__new__(cls)
        numeral.value, numeral.sort = Fraction(value), sort
        return numeral

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.value, self.sort

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.value, self.sort

    @cached_property
    def free(self) -> Mapping[str, Var]:
        return self.sort.free


class Notation(NamedTuple):
    """A template, and how tightly its result binds on Lean's scale (+ is 65, * is 70, ^ is 75).

    `#x` is the argument for the parameter x, `#{x:70}` the same bracketed unless it binds at least
    that tightly, and `#{f.var}` and `#{f.body}` are the parts of a function argument. With no number,
    Lean brackets all but atoms and LaTeX brackets nothing. With no precedence, the result binds as
    an application does.
    """

    template: str
    precedence: int | None = None


ATOM = 1024


class Notion(Basic):
    """A function or predicate that Lean already has. Its values come from a witness.

    It prints as `name` applied to its arguments unless it has a notation. The variables in its
    parameters' sorts are inferred at each use. `imports` are the Mathlib modules that it needs.
    """

    name: str
    parameters: tuple[Var, ...]
    result: Term
    lean: Notation | None
    latex: Notation | None
    imports: tuple[str, ...]
    abbreviation: Notion | None = None
    is_Atom = True

    def __new__(cls, *_: Any, **__: Any) -> Any:
        return super().__new__(cls)

    def __init__(
        self,
        name: str,
        parameters: Sequence[Var],
        result: Term,
        *,
        lean: Notation | str | None = None,
        latex: Notation | str | None = None,
        imports: Sequence[str] = (),
    ) -> None:
        self.name, self.parameters, self.result = name, tuple(parameters), result
        self.lean = Notation(lean) if isinstance(lean, str) else lean
        self.latex = Notation(latex) if isinstance(latex, str) else latex
        self.imports = tuple(imports)

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.parameters

    def __getstate__(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def __call__(self, *arguments: Operand) -> Term:
        applied: Term = _arithmetic().apply_notion(self, arguments)
        return applied

    def __str__(self) -> str:
        return self.name

    __repr__ = __str__

    def inferred(self, arguments: Sequence[Term]) -> dict[str, Term]:
        """What each parameter, and each variable in the parameters' sorts, stands for."""
        found: dict[str, Term] = {}
        for parameter, argument in zip(self.parameters, arguments, strict=False):
            if not _unify(parameter.sort, argument.sort, found):
                expected = specialised(parameter.sort, found)
                raise StatementError(
                    f"{self.name} takes {parameter.name} : {expected}, but {argument} : {argument.sort}"
                )
            found[parameter.name] = argument
        return found


class App(Term):
    """A notion or definition on its first few arguments."""

    head: Notion
    arguments: tuple[Term, ...]

    def __new__(cls, head: Notion, *arguments: Term) -> App:
        term: App = super().__new__(cls, head, *arguments)
        term.head, term.arguments = head, arguments
        if head.result is None:
            term.sort = term
            return term
        sort = head.result
        for parameter in reversed(head.parameters[len(arguments) :]):
            sort = App(ARROW, parameter.sort, sort)
        term.sort = specialised(sort, head.inferred(arguments))
        return term

    @property
    def children(self) -> tuple[Term, ...]:
        return self.arguments

    @property
    def is_partial(self) -> bool:
        return len(self.arguments) < len(self.head.parameters)

    def is_a(self, *notions: Notion) -> bool:
        return any(self.head is notion or self.head == notion for notion in notions)


class Apply(Term):
    """A function-valued term at one argument."""

    def __new__(cls, function: Term, argument: Term) -> Apply:
        if not function.sort.is_a(ARROW) or function.sort.children[0] != argument.sort:
            raise StatementError(f"cannot apply {function} : {function.sort} to {argument} : {argument.sort}")
        term: Apply = super().__new__(cls, function, argument)
        term.sort = function.sort.children[1]
        return term


class Lambda(Term):
    variable: Var
    body: Term

    def __new__(cls, variable: Var, body: Term) -> Lambda:
        term: Lambda = super().__new__(cls, variable, body)
        term.variable, term.body, term.sort = variable, body, App(ARROW, variable.sort, body.sort)
        return term

    @cached_property
    def free(self) -> Mapping[str, Var]:
        inner = {name: variable for name, variable in self.body.free.items() if name != self.variable.name}
        return {**self.variable.sort.free, **inner}


class Transparent(Term):
    """A node that names its `body` and means just what that means."""

    body: Term

    @classmethod
    def around(cls, body: Term, *names: Basic) -> Self:
        term: Self = Basic.__new__(cls, body, *names)
        term.body, term.sort = body, body.sort
        return term


class Local(Transparent):
    """A name given by `let`. It carries its value, so it needs no environment."""

    def __new__(cls, body: Term, name: Str, lean: Str, latex: Str) -> Self:
        return cls.around(body, name, lean, latex)

    @property
    def variable(self) -> Var:
        name, lean, latex = (text.name for text in self.args[1:])
        return Var(name, self.sort, lean or None, latex or None)

    @cached_property
    def open_locals(self) -> frozenset[Local]:
        return self.body.open_locals | {self}


class Let(Transparent):
    local: Local

    def __new__(cls, local: Local, body: Term) -> Let:
        term: Let = Basic.__new__(cls, local, body)
        term.local, term.body, term.sort = local, body, body.sort
        return term

    @cached_property
    def open_locals(self) -> frozenset[Local]:
        return (self.body.open_locals | self.local.open_locals) - {self.local}


class Hypothesis(Transparent):
    """A premise. `name` is what variants call it, and `binder` what Lean does."""

    INSTANCE = "[]"

    def __new__(cls, body: Term, name: Str, binder: Str) -> Self:
        return cls.around(body, name, binder)

    @property
    def name(self) -> str:
        return str(self.args[1].name)

    @property
    def binder(self) -> str:
        return str(self.args[2].name)


class Labelled(Transparent):
    """A clause of a conclusion."""

    def __new__(cls, body: Term, label: Str) -> Self:
        return cls.around(body, label)

    @property
    def label(self) -> str:
        return str(self.args[1].name)


def bare(term: Term) -> Term:
    """The term under any names and labels."""
    while isinstance(term, Transparent):
        term = term.body
    return term


def specialised(sort: Term, values: Mapping[str, Term]) -> Term:
    """A sort with its variables replaced. Sorts hold no binder, so nothing can be captured."""
    if isinstance(sort, Var):
        return values.get(sort.name, sort)
    if not any(values.get(name, variable) is not variable for name, variable in sort.free.items()):
        return sort
    return sort.rebuilt([specialised(child, values) for child in sort.children])


def _unify(expected: Term, actual: Term, found: dict[str, Term]) -> bool:
    if isinstance(expected, Var):
        known = found.setdefault(expected.name, actual)
        return known is actual or known == actual
    if not expected.free:
        return expected is actual or expected == actual
    return (
        isinstance(expected, App)
        and actual.is_a(expected.head)
        and all(_unify(*pair, found) for pair in zip(expected.children, actual.children, strict=True))
    )


_NO_SORT: Any = None
TYPE: Term = App(Notion("Type*", (), _NO_SORT))
ARROW = Notion("Arrow", (Var("A", TYPE), Var("B", TYPE)), TYPE)
PROP: Term = App(Notion("Prop", (), TYPE))
REAL: Term = App(Notion("ℝ", (), TYPE, latex=r"\mathbb{R}", imports=["Mathlib.Data.Real.Basic"]))
