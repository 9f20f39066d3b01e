"""Terms as LaTeX, written as a paper would: no casts, no ω, and few brackets.

Strengths are on Lean's scale, as in `Notation`. Only amsmath and amssymb are needed.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import RECURSION, Definition, Projection
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import (
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    TYPE,
    Fin,
    MatrixOf,
    Vector,
    is_number,
    is_point,
    is_tuple,
)
from lemmalab.statements.core.terms import (
    ARROW,
    ATOM,
    App,
    Apply,
    Lambda,
    Let,
    Local,
    Notation,
    Notion,
    Num,
    Term,
    Transparent,
    Var,
    operands_of,
)
from lemmalab.statements.mathlib.functions import exp
from lemmalab.statements.mathlib.linear import LipschitzWith, finrank, pair
from lemmalab.statements.mathlib.measures import INTEGRAL, LOWER_INTEGRAL, push_forward
from lemmalab.statements.syntax.latex_links import LINK, linked, with_free_index
from lemmalab.statements.syntax.latex_names import lookalikes, spelled, symbol
from lemmalab.statements.syntax.text import numeral

_RELATION, _SUM, _BIG, _PRODUCT, _FRACTION, _POWER, _CALL = 50, 65, 66, 70, 74, 75, ATOM - 1
_SIGNS = dict(zip(ar.COMPARISONS, (r"\le", "<", r"\ge", ">", "=", r"\ne"), strict=True))
_QUANTIFIERS = {"∀": r"\forall", "∃": r"\exists", "∃!": r"\exists!"}
_NOTATIONS = {
    ar.ADD: Notation("#{a:65} + #{b:66}", _SUM),
    ar.SUBTRACT: Notation("#{a:65} - #{b:66}", _SUM),
    ar.NEGATE: Notation("-#{a:66}", _SUM),
    ar.QUOTIENT: Notation(r"#{a:70} \mathbin{\mathrm{div}} #{b:71}", _SUM - 1),
    ar.REMAINDER: Notation(r"#{a:70} \bmod #{b:71}", _SUM - 1),
    ar.ABS: Notation(r"\left|#a\right|", ATOM),
    ar.CAST: Notation("#a"),
    ar.COORDINATE: Notation("#{a:1024}_{#index}"),
    logic.OR: Notation(r"#{p:36} \text{ or } #{q:30}", 30),
    logic.IMPLIES: Notation(r"#{p:26} \Rightarrow #{q:25}", 25),
    logic.IFF: Notation(r"#{p:26} \Leftrightarrow #{q:26}", 20),
    logic.NOT: Notation(r"\neg #{p:51}", 40),
    logic.IF: Notation(
        r"\begin{cases} #then & \text{if } #p \\ #otherwise & \text{otherwise} \end{cases}", _BIG
    ),
    ARROW: Notation(r"#{A:26} \to #{B:25}", 25),
} | {relation: Notation(f"#{{a:51}} {sign} #{{b:51}}", _RELATION) for relation, sign in _SIGNS.items()}
_TRUNCATED = Notation(r"#{a:65} \mathbin{\dot{-}} #{b:66}", _SUM - 1)
_SLASH = Notation("#{a:70}/#{b:71}", _BIG)
_FRAC = Notation(r"\frac{#a}{#b}", _FRACTION)
_SHORT_EXPONENT = 16

_SCRIPT = r"(\w|\\[a-zA-Z]+|\{([^{}]|\{([^{}]|\{[^{}]*\})*\})*\})"
_ENDS_RAISED = re.compile(rf"(\^{_SCRIPT}|')\}}?$")
_ENDS_WIDE = re.compile(r"(\\right\)|\\(mathrm|text)\{[^{}]{2,}\})$")
_ENDS_STACKED = re.compile(rf"(\^{_SCRIPT}|')_{_SCRIPT}$")


class Printed(NamedTuple):
    text: str
    strength: int = ATOM

    def at(self, needed: int) -> str:
        return self.text if self.strength >= needed else rf"\left({self.text}\right)"


def latex(term: Term) -> str:
    return Printer().text(term)


def original(notion: Notion) -> Notion:
    """The definition that a variant altered. Its name is kept, so that only the change shows."""
    altered = notion.alters if isinstance(notion, Definition) else None
    return notion if altered is None else original(altered)


def is_silent(sort: Term) -> bool:
    return isinstance(sort, Var) and sort.silent


@dataclass(frozen=True)
class Printer:
    """`anchors` turn the symbols of definitions into `\\href`s. A `script` has no room for fractions."""

    anchors: Mapping[Notion | Local, str] = field(default_factory=dict)
    script: bool = False
    spelled_out: frozenset[str] = frozenset()
    """Names that are written in full, because their symbols would look alike."""
    space_of_d: Term | None = None
    """The space whose dimension is written d."""
    varying: frozenset[tuple[Notion, str]] = frozenset()
    """Parameters that a notation leaves out, though its uses differ in them."""

    def within(self, statement: Term) -> "Printer":
        """For the parts of one statement, in which no two things may share a symbol."""
        terms = list(statement.subterms())
        variables = [term for term in terms if isinstance(term, Var)]
        spaces = {term.children[0] for term in terms if term.is_a(finrank)}
        is_d_free = all(self.text(variable) != "d" for variable in variables)
        space = spaces.pop() if len(spaces) == 1 and is_d_free else None
        return replace(
            self,
            spelled_out=lookalikes(variable.name for variable in variables if not variable.latex),
            space_of_d=space if isinstance(space, Var) else None,
        )

    def telling_apart(self, claim: Term) -> "Printer":
        """For one claim, which must not read c(x) ≤ c(x) where the sides differ in a hidden argument."""
        uses = [term for term in claim.subterms() if isinstance(term, App)]
        hidden = {(use.head, name, value) for use in uses for name, value in _hidden_arguments(use)}
        values = Counter((head, name) for head, name, _ in hidden)
        return replace(self, varying=frozenset(place for place in values if values[place] > 1))

    @property
    def scripted(self) -> "Printer":
        return replace(self, script=True)

    def text(self, term: Term, needed: int = 0) -> str:
        return self.printed(term).at(needed)

    def printed(self, term: Term) -> Printed:
        if isinstance(term, Var):
            return Printed(term.latex or (spelled if term.name in self.spelled_out else symbol)(term.name))
        if isinstance(term, Num):
            return _numeral(term)
        if isinstance(term, Local):
            return Printed(linked(self.text(term.variable), self.anchors.get(term)))
        if isinstance(term, Let):
            return Printed(rf"\text{{with }} {self.definition(term.local)},\ {self.text(term.body)}", 0)
        if isinstance(term, Transparent):
            return self.printed(term.body)
        if isinstance(term, Lambda):
            body = self.printed(term.body)
            silent = is_silent(term.variable.sort)
            return body if silent else Printed(rf"{self.text(term.variable)} \mapsto {body.text}", 0)
        if isinstance(term, Apply):
            return self._application(term)
        if isinstance(term, App):
            return self._operation(term)
        raise StatementError(f"LaTeX has no form for a {type(term).__name__}")

    def definition(self, local: Local) -> str:
        name, value = local.variable, local.body
        named: Term = name
        while isinstance(value, Lambda):
            named, value = Apply(named, value.variable), value.body
        return f"{self.text(named)} := {self.text(value)}"

    def binders(self, variables: Sequence[Term]) -> list[str]:
        """Each run of variables with the sort that they share."""
        runs = [list(run) for _, run in groupby(variables, key=lambda v: v if v.sort == TYPE else v.sort)]
        return [", ".join(map(self.text, run)) + self._membership(run[0]) for run in runs]

    def chained(self, claims: Sequence[Term]) -> list[Printed]:
        """Each claim, with inequalities that share a side run together: 0 < x ≤ 1."""
        runs = [self.printed(claim) for claim in claims[:1]]
        for previous, claim in pairwise(claims):
            ascending = previous.is_a(ar.LE, ar.LT) and claim.is_a(ar.LE, ar.LT)
            if ascending and isinstance(claim, App) and previous.children[1] == claim.children[0]:
                link = f" {_SIGNS[claim.head]} {self.text(claim.children[1], _RELATION + 1)}"
                runs[-1] = Printed(runs[-1].text + link, _RELATION)
            else:
                runs.append(self.printed(claim))
        return runs

    def _membership(self, variable: Term) -> str:
        sort = variable.sort
        if sort == TYPE:
            kind = "Euclidean" if is_point(variable) else "a space"
            return (
                rf" \text{{ {kind} of dimension }} d"
                if variable == self.space_of_d
                else rf" \text{{ {kind}}}"
            )
        if sort.is_a(Fin):
            return rf" \le {self.text(sort.children[0])}"
        if is_tuple(sort):
            return rf" \in {self.text(Vector(sort.children[0].children[0]))}"
        return (" : " if sort.is_a(ARROW) else r" \in ") + self.text(sort)

    def _operation(self, term: App) -> Printed:
        head = term.head
        if head in _SPECIAL and not term.is_partial and (special := _SPECIAL[head](self, term)):
            return special
        if isinstance(head, Projection):
            return self.printed(head.field)
        if term.is_a(MatrixOf) and all(index.is_a(Fin) for index in term.children[:2]):
            rows, columns = (self.text(index.children[0], 70) for index in term.children[:2])
            return Printed(rf"{self.text(term.children[2], ATOM)}^{{{rows} \times {columns}}}", _CALL)
        notation = _NOTATIONS.get(head, head.latex)
        return self._call(term) if notation is None else self._marked(self._filled(notation, term), term)

    def _marked(self, printed: Printed, term: App) -> Printed:
        """With the varying arguments that are not just the parameters' namesakes."""
        changes = [
            rf"{self.text(parameter)} \leftarrow {self.scripted.text(argument)}"
            for parameter, argument in zip(term.head.parameters, term.arguments, strict=False)
            if (term.head, parameter.name) in self.varying and self.text(parameter) != self.text(argument)
        ]
        if not changes:
            return printed
        return Printed(rf"{printed.at(_POWER)}\left[{', '.join(changes)}\right]", _CALL)

    def _call(self, term: App) -> Printed:
        name = original(term.head).name.rpartition(".")[2]
        shown = [a for a in term.arguments if not (is_silent(a) or is_silent(a.sort))]
        head = linked(symbol(name), self.anchors.get(term.head))
        return self._called(Printed(head), shown)

    def _called(self, function: Printed, arguments: Sequence[Term]) -> Printed:
        if not arguments:
            return function
        if len(arguments) == 1 and arguments[0].is_a(pair):
            arguments = arguments[0].children
        return Printed(rf"{function.at(_POWER)}\left({', '.join(map(self.text, arguments))}\right)", _CALL)

    def _application(self, term: Term) -> Printed:
        """Leading indices and times become subscripts, and the other arguments share one bracket."""
        arguments: list[Term] = []
        while isinstance(term, Apply):
            term, arguments = term.children[0], [term.children[1], *arguments]
        function = self.printed(term)
        is_process = is_silent(arguments[-1].sort)
        arguments = [argument for argument in arguments if not is_silent(argument.sort)]
        indices = list(
            takewhile(lambda a: _is_index(a.sort) or (is_process and is_number(a.sort)), arguments)
        )
        if indices:
            base = function.at(_CALL)
            base = f"{{{base}}}" if "_" in base else base
            function = Printed(f"{base}_{{{', '.join(map(self.scripted.text, indices))}}}", _CALL)
        return self._called(function, arguments[len(indices) :])

    def _filled(self, notation: Notation, term: App) -> Printed:
        """The notation on the term's arguments. One that is not given yet shows as a dot."""
        given = term.head.inferred(term.arguments)
        template = notation.template
        for name in (re.escape(p.name) for p in term.head.parameters[len(term.arguments) :]):
            template = re.sub(rf"((\\left)?\(#{name}(\\right)?\)|(?<=\}})#\{{{name}:1024\}})$", "", template)
        if template[1:] in given and template[0] == "#":
            return self.printed(given[template[1:]])
        template = linked(template, self.anchors.get(term.head))
        names = [*(parameter.name for parameter in term.head.parameters), *given]
        known = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        slots = re.compile(rf"(?<!\\)#(?:({known})|\{{({known})(?:\.(var|body))?(?::(\d+))?\}})")
        strength = (
            (_CALL if slots.search(template) else ATOM)
            if notation.precedence is None
            else notation.precedence
        )
        return Printed(slots.sub(lambda slot: self._argument(slot, given), template), strength)

    def _argument(self, slot: re.Match[str], given: Mapping[str, Term]) -> str:
        value = given.get(slot[1] or slot[2])
        if value is None:
            return r"{\,\cdot\,}"
        if slot[3]:
            function = as_lambda(value)
            value = function.variable if slot[3] == "var" else function.body
        before, after = slot.string[: slot.start()], slot.string[slot.end() :]
        in_script = re.search(r"[_^](\{[^{}]*)?$", before) is not None
        printed = (self.scripted if in_script else self).printed(value)
        # Lean brackets a Σ under a Σ or ∫, and papers do not.
        text = printed.at(_BIG if slot[4] == str(_BIG + 1) else int(slot[4] or 0))
        if before.endswith(("_", "^")) or (after[:1] in ("_", "^") and {after[0], "'"} & set(text)):
            return f"{{{text}}}"
        return f" {text}" if re.search(r"\\[a-zA-Z]+$", before) else text

    def _add(self, term: App) -> Printed:
        """A sum inside a sum needs no brackets, unless it starts with a minus."""
        first, second = map(self.printed, term.arguments)
        return Printed(f"{first.at(_SUM)} + {second.at(_BIG if second.text[:1] == '-' else _SUM)}", _SUM)

    def _subtract(self, term: App) -> Printed | None:
        return self._filled(_TRUNCATED, term) if term.sort in (NAT, NNREAL, ENNREAL) else None

    def _multiply(self, term: App) -> Printed:
        """A trailing Σ needs no brackets, but weakens the product."""
        if (size := _without_minus(term)) is not None:
            return Printed(f"-{self.text(size, _BIG)}", _SUM)
        first, right = self.text(term.arguments[0], _PRODUCT), self.printed(term.arguments[1])
        is_open = right.strength == _BIG and not self.script
        second = right.text if is_open else right.at(_PRODUCT)
        runs_together = second[0].isdigit() or (first[-1].isdigit() and re.match(r"\\frac\{\d", second))
        sign = r" \cdot " if runs_together else r" \, " if _needs_air(first, second) else " "
        return Printed(first + sign + second, _BIG if is_open else _PRODUCT)

    def _divide(self, term: App) -> Printed:
        if self.script and (size := _without_minus(term)) is not None:
            return Printed(f"-{self.text(size, _BIG)}", _SUM)
        return self._filled(_SLASH if self.script else _FRAC, term)

    def _raised(self, base: Term, exponent: str) -> Printed:
        printed = self.printed(base)
        is_plain = not (_ENDS_RAISED.search(printed.text) or printed.text.startswith(r"\sqrt"))
        text = printed.at(_POWER + 1 if is_plain else ATOM + 1)
        text = f"{{{text}}}" if _ENDS_STACKED.search(text) else with_free_index(text)
        return Printed(f"{text}^{{{exponent}}}", _POWER)

    def _power(self, term: App) -> Printed:
        return self._raised(term.arguments[0], self.scripted.text(term.arguments[1]))

    def _inverse(self, term: App) -> Printed:
        return self._raised(term.arguments[0], "-1")

    def _exponential(self, term: App) -> Printed:
        argument = term.arguments[0]
        if self.script or sum(1 for _ in argument.subterms()) > _SHORT_EXPONENT:
            return self._called(Printed(r"\exp"), [argument])
        return Printed(f"e^{{{self.scripted.text(argument)}}}", _POWER)

    def _dimension(self, term: App) -> Printed:
        space = term.arguments[0]
        return Printed("d") if space == self.space_of_d else self._called(Printed(r"\dim"), [space])

    def _extremum(self, term: App) -> Printed:
        return self._called(Printed(f"\\{term.head.name}"), operands_of(term, term.head))

    def _conjunction(self, term: App) -> Printed:
        runs = self.chained(logic.conjuncts(term))
        return runs[0] if len(runs) == 1 else Printed(r" \text{ and } ".join(run.at(36) for run in runs), 35)

    def _quantified(self, term: App) -> Printed:
        variables: list[Term] = []
        body: Term = term
        while body.is_a(term.head) and not (variables and term.head == logic.EXISTS_UNIQUE):
            function = as_lambda(body.children[0])
            variables, body = [*variables, function.variable], function.body
        if term.is_a(logic.EXISTS) and body.is_a(LipschitzWith) and variables == [body.children[0]]:
            return Printed(rf"{self.text(body.children[1], _RELATION + 1)} \text{{ is Lipschitz}}", _RELATION)
        sign = _QUANTIFIERS[logic.QUANTIFIERS[term.head]]
        return Printed(rf"{sign}\, {', '.join(self.binders(variables))},\ {self.text(body)}", 0)

    def _integral(self, term: App) -> Printed | None:
        function = as_lambda(term.arguments[0])
        is_mean = is_silent(function.variable.sort)
        return Printed(rf"\mathbb{{E}}\left[{self.text(function.body)}\right]", _CALL) if is_mean else None

    def _indicator(self, term: App) -> Printed | None:
        condition, value, otherwise = term.arguments
        if not (isinstance(otherwise, Num) and otherwise.value == 0):
            return None
        indicator = rf"\mathbf{{1}}_{{\{{{self.scripted.text(condition)}\}}}}"
        return Printed(rf"{self.text(value, _PRODUCT)} \, {indicator}", _PRODUCT)

    def _law(self, term: App) -> Printed | None:
        variable = term.arguments[1]
        is_random = is_silent(variable.sort.children[0])
        return self._called(Printed(r"\mathrm{Law}"), [variable]) if is_random else None

    def _recursion(self, term: App) -> Printed:
        zero, step, count = term.arguments
        outer = as_lambda(step)
        inner, index = as_lambda(outer.body), self.text(outer.variable)
        rule = rf"\left({index}, {self.text(inner.variable)}\right) \mapsto {self.text(inner.body)}"
        return Printed(
            rf"\mathrm{{rec}}_{{{self.text(count)}}}\left({self.text(zero)};\ {rule}\right)", _CALL
        )


_SPECIAL: dict[Notion, Callable[[Printer, App], Printed | None]] = {
    ar.ADD: Printer._add,
    ar.SUBTRACT: Printer._subtract,
    ar.MULTIPLY: Printer._multiply,
    ar.SCALE: Printer._multiply,
    ar.DIVIDE: Printer._divide,
    ar.POWER: Printer._power,
    ar.INVERSE: Printer._inverse,
    ar.MIN: Printer._extremum,
    ar.MAX: Printer._extremum,
    exp: Printer._exponential,
    finrank: Printer._dimension,
    logic.AND: Printer._conjunction,
    INTEGRAL: Printer._integral,
    LOWER_INTEGRAL: Printer._integral,
    logic.IF: Printer._indicator,
    push_forward: Printer._law,
    RECURSION: Printer._recursion,
} | dict.fromkeys(logic.QUANTIFIERS, Printer._quantified)


def _numeral(number: Num) -> Printed:
    if number.sort.is_a(MatrixOf) and number.value:
        return Printed("I") if number.value == 1 else Printed(f"{number.value} I", _PRODUCT)
    digits, _, exponent = numeral(number).partition("e")
    if not exponent:
        return Printed(digits)
    power = f"10^{{{int(exponent)}}}"
    return Printed(power, _POWER) if digits == "1" else Printed(rf"{digits} \cdot {power}", _PRODUCT)


def _hidden_arguments(use: App) -> list[tuple[str, Term]]:
    if not isinstance(use.head, Definition) or use.head.latex is None:
        return []
    arguments = zip((parameter.name for parameter in use.head.parameters), use.arguments, strict=False)
    return [
        pair for pair in arguments if not re.search(rf"#\{{?{re.escape(pair[0])}", use.head.latex.template)
    ]


def _is_index(sort: Term) -> bool:
    return sort in (NAT, INT, NNREAL) or sort.is_a(Fin)


def _without_minus(term: Term) -> Term | None:
    """The product or quotient with its leading minus taken off, if it has one."""
    if term.is_a(ar.NEGATE):
        return term.children[0]
    first = _without_minus(term.children[0]) if term.is_a(ar.MULTIPLY, ar.SCALE, ar.DIVIDE) else None
    return None if first is None else term.rebuilt([first, term.children[1]])


def _needs_air(first: str, second: str) -> bool:
    """A thin space keeps words apart, and a product from reading as a function call."""
    words = (r"\mathrm", r"\text", r"\left(")
    second = LINK.sub("", second)
    return not first[-1].isdigit() and (second.startswith(words) or bool(_ENDS_WIDE.search(first)))
