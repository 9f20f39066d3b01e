"""The nodes of a statement.

They derive from `sympy.Basic`, not `Expr`, so nothing is reordered or simplified. As in Lean, a
type (here a *sort*) is itself a term, and `Lambda` is the only binder: ∀, ∃, Σ and ∫ are notions
applied to one. Variables are told apart by name, which is also their key in an instance file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from sympy.core.symbol import Str

from lemmalab.statements.core.errors import StatementError

if TYPE_CHECKING:
    # Under sympy's untyped Basic, a checker would take `0 < x` for a comparison of two ints.
    class Basic:
        args: tuple[Any, ...]
        func: Callable[..., Any]
        _mhash: int | None

        def __new__(cls, *args: Any) -> Self: ...
        def _hashable_content(self) -> tuple[Any, ...]: ...

else:
    from sympy import Basic

Operand: TypeAlias = "Term | int | Fraction"


@cache
def _arithmetic() -> ModuleType:
    # The operators are notions, which are built from these classes.
    from lemmalab.statements.core import arithmetic

    return arithmetic


def _operator(name: str, *, reflected: bool = False) -> Callable[[Term, Operand], Term]:
    def method(self: Term, other: Operand) -> Term:
        result: Term = getattr(_arithmetic(), name)(*((other, self) if reflected else (self, other)))
        return result

    return method


class _Node(Basic):
    """sympy's own `==` allows for numbers and Python objects, which makes it several times slower."""

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self)
            and (other._mhash or hash(other)) == (self._mhash or hash(self))
            and other._hashable_content() == self._hashable_content()
        )

    __hash__ = Basic.__hash__


class Term(_Node):
    """A typed node. `==` is structural; the proposition a = b is `Eq(a, b)`."""

    sort: Term
    children: tuple[Term, ...] = ()
    height = 1
    free: Mapping[str, Var] = MappingProxyType({})
    """The free variables by name, in order of appearance, those of their sorts included."""
    open_locals: frozenset[Local] = frozenset()
    """The `let` names used here and not introduced here."""
    __array_ufunc__ = None

    def _adopt(self, children: tuple[Term, ...]) -> None:
        """A node shares its child's tables where it can, which saves most of a long formula's memory."""
        self.children = children
        for child in children:
            if child.height >= self.height:
                self.height = child.height + 1
            if not self.free:
                self.free = child.free
            elif not child.free.items() <= self.free.items():
                self.free = _joined(self.free, child.free)
            if child.open_locals:
                self.open_locals |= child.open_locals

    def rebuilt(self, children: Sequence[Term]) -> Term:
        """The same node on other children."""
        remaining = iter(children)
        rebuilt: Term = self.func(*(next(remaining) if isinstance(old, Term) else old for old in self.args))
        return rebuilt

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
            raise StatementError(f"{self} has no truth value in Python: use And, Or, Not, If, Min or Max")
        return True

    def __str__(self) -> str:
        from lemmalab.statements.syntax.text import text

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
        if sort is not None and not (isinstance(sort, Term) and sort.sort == TYPE):
            raise StatementError(
                f"the sort of {name} must be one such as REAL, NAT or Vector(d), not {sort!r}"
            )
        variable: Var = super().__new__(cls)
        variable.name, variable.sort = name, REAL if sort is None else sort
        variable.lean, variable.latex, variable.implicit = lean, latex, implicit
        variable.classes, variable.silent = tuple(classes), silent
        variable.free = {**variable.sort.free, name: variable}
        return variable

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self.sort, self.lean, self.latex, self.implicit, self.classes, self.silent

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.sort

    def with_sort(self, sort: Term) -> Var:
        return Var(self.name, sort, *self.__getnewargs__()[2:])


class Num(Term):
    """A numeral: a whole number or a terminating decimal, never negative."""

    value: Fraction
    is_Atom = True

    def __new__(cls, value: int | Fraction, sort: Term) -> Num:
        numeral: Num = super().__new__(cls)
        numeral.value, numeral.sort = value if isinstance(value, Fraction) else Fraction(value), sort
        numeral.free = sort.free
        return numeral

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.value, self.sort

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.value.as_integer_ratio(), self.sort


class Notation(NamedTuple):
    """A template, and how tightly its result binds on Lean's scale (+ is 65, * is 70, ^ is 75).

    `#x` is the argument for the parameter x, `#{x:70}` the same bracketed unless it binds at least
    that tightly, and `#{f.var}` and `#{f.body}` are the parts of a function argument. With no number,
    Lean brackets all but atoms and LaTeX brackets nothing. With no precedence, the result binds as
    an application does.
    """

    template: str
    precedence: int | None = None
    meaning: str = ""
    """In words, for a LaTeX symbol that a reader may not know. The report lists it with the definitions."""


ATOM = 1024


class Notion(_Node):
    """A function or predicate that Lean already has. Its values come from the library or a witness.

    It prints as `name` applied to its arguments unless it has a notation. The variables in its
    parameters' sorts are inferred at each use. `imports` are the Mathlib modules that it needs.
    `reads` says which Lean terms stand for it, where its name does not: see `mathlib/index.py`.
    """

    name: str
    parameters: tuple[Var, ...]
    result: Term
    lean: Notation | None
    latex: Notation | None
    imports: tuple[str, ...]
    reads: tuple[str, ...] | None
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
        reads: Sequence[str] | None = None,
    ) -> None:
        self.name, self.parameters, self.result = name, tuple(parameters), result
        self.lean = Notation(lean) if isinstance(lean, str) else lean
        self.latex = Notation(latex) if isinstance(latex, str) else latex
        self.imports, self.reads = tuple(imports), None if reads is None else tuple(reads)

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.parameters, self.result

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
        term._adopt(arguments)
        term.sort = term if head.result is None else _sort_of(head, arguments)
        return term

    @property
    def is_partial(self) -> bool:
        return len(self.arguments) < len(self.head.parameters)

    def is_a(self, *notions: Notion) -> bool:
        head = self.head
        for notion in notions:  # noqa: SIM110 (with `any`, every walk over a term takes twice as long)
            if head is notion or (head.name == notion.name and head == notion):
                return True
        return False


class Apply(Term):
    """A function-valued term at one argument."""

    def __new__(cls, function: Term, argument: Term) -> Apply:
        if not function.sort.is_a(ARROW) or function.sort.children[0] != argument.sort:
            raise StatementError(f"cannot apply {function} : {function.sort} to {argument} : {argument.sort}")
        term: Apply = super().__new__(cls, function, argument)
        term._adopt((function, argument))
        term.sort = function.sort.children[1]
        return term


class Lambda(Term):
    variable: Var
    body: Term

    def __new__(cls, variable: Var, body: Term) -> Lambda:
        term: Lambda = super().__new__(cls, variable, body)
        term._adopt((variable, body))
        term.variable, term.body, term.sort = variable, body, App(ARROW, variable.sort, body.sort)
        inner = {name: other for name, other in body.free.items() if name != variable.name}
        term.free = {**variable.sort.free, **inner}
        return term


class Transparent(Term):
    """A node that names its `body` and means just what that means."""

    body: Term

    @classmethod
    def around(cls, body: Term, *names: Basic) -> Self:
        term: Self = Basic.__new__(cls, body, *names)
        term._adopt((body,))
        term.body, term.sort = body, body.sort
        return term


class Local(Transparent):
    """A name given by `let`. It carries its value, so it needs no environment."""

    def __new__(cls, body: Term, name: Str, lean: Str, latex: Str) -> Self:
        local = cls.around(body, name, lean, latex)
        local.open_locals |= {local}
        return local

    @property
    def variable(self) -> Var:
        name, lean, latex = (text.name for text in self.args[1:])
        return Var(name, self.sort, lean or None, latex or None)


class Let(Transparent):
    local: Local

    def __new__(cls, local: Local, body: Term) -> Let:
        term: Let = Basic.__new__(cls, local, body)
        term._adopt((local, body))
        term.local, term.body, term.sort = local, body, body.sort
        term.open_locals -= {local}
        return term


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


def _joined(first: Mapping[str, Var], second: Mapping[str, Var]) -> Mapping[str, Var]:
    for name in first.keys() & second.keys():
        if first[name] != second[name]:
            raise StatementError(f"{name} is used both as {first[name].sort} and as {second[name].sort}")
    return {**first, **second}


def bare(term: Term) -> Term:
    """The term under any names and labels."""
    while isinstance(term, Transparent):
        term = term.body
    return term


def operands_of(term: Term, operator: Notion) -> list[Term]:
    """Those of an associative operator, however it is grouped. Any other term is its own only operand."""
    found, pending = [], [term]
    while pending:
        term = pending.pop()
        if term.is_a(operator):
            pending += reversed(term.children)
        else:
            found.append(term)
    return found


def specialised(sort: Term, values: Mapping[str, Term]) -> Term:
    """A sort with its variables replaced."""
    if not any(values.get(name, variable) is not variable for name, variable in sort.free.items()):
        return sort
    if isinstance(sort, Var):
        return values[sort.name] if sort.name in values else sort.with_sort(specialised(sort.sort, values))
    if isinstance(sort, Num):
        return Num(sort.value, specialised(sort.sort, values))
    if isinstance(sort, Lambda):
        # The predicate of a subtype is the one binder that a sort can hold.
        name = sort.variable.name
        while any(name in values.get(other, free).free for other, free in sort.free.items()):
            name += "'"
        bound = Var(name, specialised(sort.variable.sort, values))
        return Lambda(bound, specialised(sort.body, {**values, sort.variable.name: bound}))
    return sort.rebuilt([specialised(child, values) for child in sort.children])


_PLAIN_RESULTS: dict[tuple[_Node, ...], Term] = {}
"""By a notion and the sorts of its arguments, where all are plain: most of any statement is arithmetic."""


def _sort_of(head: Notion, arguments: Sequence[Term]) -> Term:
    key = (head, *[argument.sort for argument in arguments])
    sort = _PLAIN_RESULTS.get(key)
    if sort is None:
        sort = head.result
        for parameter in reversed(head.parameters[len(arguments) :]):
            sort = App(ARROW, parameter.sort, sort)
        sort = specialised(sort, head.inferred(arguments))
        if _is_plain(sort) and all(_is_plain(argument.sort) for argument in arguments):
            _PLAIN_RESULTS[key] = sort
    return sort


def _is_plain(sort: Term) -> bool:
    """Like ℝ or Prop. Other sorts can be equal and yet print differently, or depend on a value."""
    return isinstance(sort, App) and not sort.arguments and type(sort.head) is Notion and sort != TYPE


def _unify(expected: Term, actual: Term, found: dict[str, Term]) -> bool:
    if isinstance(expected, Var):
        known = found.setdefault(expected.name, actual)
        if expected.sort.free:
            # A walk's sort names its graph, and only that names the vertices.
            _unify(expected.sort, actual.sort, found)
        return known is actual or known == actual
    if not expected.free:
        return expected is actual or expected == actual
    if not isinstance(expected, App):
        return _unify_in_predicate(expected, actual, found)
    return (
        actual.is_a(expected.head)
        and len(expected.children) == len(actual.children)
        and all(_unify(*pair, found) for pair in zip(expected.children, actual.children, strict=True))
    )


def _unify_in_predicate(expected: Term, actual: Term, found: dict[str, Term]) -> bool:
    """The nodes that a sort holds only in the predicate of a subtype, or in a size."""
    if isinstance(expected, Num) and isinstance(actual, Num):
        return expected.value == actual.value and _unify(expected.sort, actual.sort, found)
    if isinstance(expected, Lambda) and isinstance(actual, Lambda):
        inner = found | {expected.variable.name: actual.variable}
        fits = _unify(expected.variable.sort, actual.variable.sort, inner) and _unify(
            expected.body, actual.body, inner
        )
        found.update((name, value) for name, value in inner.items() if name != expected.variable.name)
        return fits
    pairs = zip(expected.children, actual.children, strict=True)
    return type(expected) is type(actual) and all(_unify(*pair, found) for pair in pairs)


_NO_SORT: Any = None
TYPE: Term = App(Notion("Type*", (), _NO_SORT))
ARROW = Notion("Arrow", (Var("A", TYPE), Var("B", TYPE)), TYPE)
PROP: Term = App(Notion("Prop", (), TYPE))
REAL: Term = App(
    Notion("ℝ", (), TYPE, latex=r"\mathbb{R}", imports=["Mathlib.Data.Real.Basic"], reads=["Real"])
)
