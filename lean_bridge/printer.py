"""Terms as Lean 4 text, with the brackets and casts that Lean needs and few others."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from lemmalab.lean_bridge import casts, mathlib
from lemmalab.lean_bridge.casts import Expected
from lemmalab.lean_bridge.context import HOLE, Context
from lemmalab.lean_bridge.layout import Doc, Fill, Lines, Row, bracketed, edge, run_on
from lemmalab.lean_bridge.names import identifier
from lemmalab.statements import arithmetic as ar, logic
from lemmalab.statements.definitions import RECURSION, Declaration, Projection
from lemmalab.statements.rewriting import as_lambda
from lemmalab.statements.sorts import Fin, Measure, Vector, is_number
from lemmalab.statements.terms import (
    ARROW,
    ATOM,
    TYPE,
    App,
    Apply,
    Hypothesis,
    Lambda,
    Let,
    Local,
    Notion,
    Num,
    Term,
    Transparent,
    Var,
    bare,
)
from lemmalab.statements.text import numeral

KNOWN, LATER, NOTHING = Expected
_APPLICATION = 1022
_END = -1


class Infix(NamedTuple):
    sign: str
    precedence: int
    left: int
    right: int


_INFIX: dict[Notion, Infix] = {
    logic.IFF: Infix("↔", 20, 21, 21),
    logic.IMPLIES: Infix("→", 25, 26, 25),
    ARROW: Infix("→", 25, 26, 25),
    logic.OR: Infix("∨", 30, 31, 30),
    logic.AND: Infix("∧", 35, 36, 35),
    **{notion: Infix(sign, 50, 51, 51) for notion, sign in zip(ar.COMPARISONS, "≤<≥>=≠", strict=True)},
    ar.ADD: Infix("+", 65, 65, 66),
    ar.SUBTRACT: Infix("-", 65, 65, 66),
    ar.MULTIPLY: Infix("*", 70, 70, 71),
    ar.DIVIDE: Infix("/", 70, 70, 71),
    ar.QUOTIENT: Infix("/", 70, 70, 71),
    ar.REMAINDER: Infix("%", 70, 70, 71),
    ar.SCALE: Infix("•", 73, 74, 73),
    ar.POWER: Infix("^", 75, 76, 76),
}
_QUANTIFIERS = {logic.FORALL: "∀", logic.EXISTS: "∃", logic.EXISTS_LEAST: "∃", logic.EXISTS_UNIQUE: "∃!"}


class Shown(NamedTuple):
    doc: Doc
    precedence: int
    is_open: bool = False
    """It starts with a keyword and runs on to the right, as ∀ and ∫ do."""

    def at(self, level: int, follows: int = _END) -> Doc:
        """In a place that asks for `level`, before an operator of precedence `follows`."""
        if self.is_open:
            stands = follows < min(self.precedence, 60) and level < (_APPLICATION if self.precedence else 50)
        else:
            stands = self.precedence >= level
        return self.doc if stands else bracketed(self.doc)


class Printer:
    """`follows` is always the precedence of the operator after the term in the text."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.is_universal = False
        """Whether a silent space, such as a probability space, ranges over `Type*` too."""
        self._is_inside = False
        self._cast_to_write = False

    def doc(self, term: Term, level: int = 0, expected: Expected = NOTHING, follows: int = _END) -> Doc:
        """A term that Lean elaborates by itself, such as an argument."""
        if isinstance(term, Lambda):
            return self._function(term, is_typed=expected is KNOWN).at(level, follows)
        is_generic = not is_number(term.sort) and isinstance(term, Num)
        if (expected is KNOWN and not is_generic) or casts.is_anchored(term):
            return self._operand(term, level, follows, expected if term.is_a(*_PASSING) else NOTHING)
        if any(map(casts.is_silent_cast, casts.leaves(term))):
            self._cast_to_write = True
        elif expected is NOTHING:
            return self._ascribed(self._operand(term, 0, _END), term.sort)
        return self._operand(term, level, follows)

    def binders(self, binders: Sequence[Term], body: Sequence[Term] | None = None) -> list[Doc]:
        """Bring variables and hypotheses into scope. Those that `body` does not use are marked so."""
        used = None if body is None else {name for term in body for name in term.free}
        docs: list[Doc] = []
        for kind, run in groupby(binders, _binder_kind):
            if kind is None:
                docs += [self._hypothesis(premise) for premise in run]
                continue
            variables = [variable for variable in run if isinstance(variable, Var)]
            sort = "Type" if variables[0].silent and not self.is_universal else self.doc(variables[0].sort)
            names = [self.context.bind(v, is_used=used is None or v.name in used) for v in variables]
            brackets = "{}" if variables[0].implicit else "()"
            docs.append(bracketed(Fill(*names[:-1], f"{names[-1]} :", sort), *brackets))
            docs += [
                f"[{self.context.library_text(name)} {shown}]"
                for variable, shown in zip(variables, names, strict=True)
                for name in variable.classes
            ]
        return docs

    def _hypothesis(self, premise: Term) -> Doc:
        condition = self.doc(premise)
        if _is_instance(premise):
            return bracketed(condition, "[", "]")
        return bracketed(Fill(f"{self.context.bind_proof(proof_name(premise))} :", condition))

    def _ascribed(self, doc: Doc, sort: Term) -> Doc:
        return Row("(", doc, " : ", self.doc(sort), ")")

    def _operand(self, term: Term, level: int, follows: int, expected: Expected = NOTHING) -> Doc:
        """A term within the tree of operations that is being printed."""
        while isinstance(term, Transparent) and not self._is_named(term):
            term = term.body
        infix = _INFIX.get(term.head) if isinstance(term, App) and not term.is_partial else None
        if infix is None:
            return self._shown(term, expected).at(level, follows)
        assert isinstance(term, App)
        stands = infix.precedence >= level
        chain = self._chain(term, infix, follows if stands else _END)
        return chain if stands else bracketed(chain)

    def _is_named(self, term: Term) -> bool:
        return isinstance(term, Let) or (isinstance(term, Local) and _let_key(term) in self.context.bound)

    def _chain(self, term: App, infix: Infix, follows: int) -> Doc:
        """Operators of one precedence, so that their operands fill lines together."""
        self.context.imports.update(mathlib.modules_for(term))
        if term.is_a(logic.IMPLIES) and self._needs_binder(term.children[0]):
            return self._quantified(term).at(0, follows)
        operands, signs = self._flattened(term, infix)
        if term.is_a(*ar.COMPARISONS) and not casts.is_anchored(*operands):
            self._cast_to_write = any(casts.is_silent_cast(x) for o in operands for x in casts.leaves(o))
        parts = []
        for place, operand in enumerate(operands):
            is_last = place == len(operands) - 1
            level = infix.right if is_last or (place and infix.left < infix.right) else infix.left
            doc = self._link(term, place, operand, level, follows if is_last else infix.precedence)
            parts.append(doc if is_last else Row(doc, f" {signs[place]}"))
        if term.is_a(ar.POWER):
            return Row(parts[0], " ", parts[1])
        return Fill(*parts, indent=0, kind="logic") if infix.precedence < 50 else Fill(*parts)

    def _flattened(self, term: App, infix: Infix) -> tuple[list[Term], list[str]]:
        operands, signs = list(term.children), [infix.sign]
        while infix.left == infix.precedence and isinstance(first := operands[0], App):
            if _INFIX.get(first.head, infix._replace(precedence=0)).precedence != infix.precedence:
                break
            operands[:1], signs = first.children, [_INFIX[first.head].sign, *signs]
        while infix.right == infix.precedence < 50 and not isinstance(operands[-1], Let | Local):
            last = operands[-1]
            if isinstance(last, Transparent):
                operands[-1] = last.body
            elif last.is_a(term.head) and not self._needs_binder(last.children[0]):
                operands[-1:], signs = last.children, [*signs, infix.sign]
            else:
                break
        return operands, signs

    def _link(self, term: App, place: int, operand: Term, level: int, follows: int) -> Doc:
        if term.is_a(ar.POWER) and place:
            return self.doc(operand, level, casts.by_default(operand), follows)
        if term.is_a(ar.SCALE) and not place:
            return self.doc(operand, level, NOTHING, follows)
        if isinstance(operand, Num) and not is_number(operand.sort) and term.is_a(ar.MULTIPLY, ar.SCALE):
            return self.doc(operand)
        if term.is_a(*ar.COMPARISONS) and not (
            place or self._cast_to_write or casts.is_anchored(*term.children)
        ):
            return self.doc(operand, level, casts.by_default(operand), follows)
        return self._operand(operand, level, follows)

    def _shown(self, term: Term, expected: Expected) -> Shown:
        if isinstance(term, Num):
            return Shown(numeral(term), ATOM)
        if isinstance(term, Var):
            return Shown(self.context.bound.get(term.name) or identifier(term.lean or term.name), ATOM)
        if isinstance(term, Local):
            return Shown(self.context.bound[_let_key(term)], ATOM)
        if term.is_a(ar.NEGATE) and term.children:
            operand = term.children[0]
            return Shown(Row("-", self._operand(operand, 76 if operand.is_a(ar.NEGATE) else 75, 75)), 75)
        if term.is_a(ar.CAST):
            return self._cast(term)
        # Whatever is left is a leaf, and the trees inside it are others.
        pending, self._cast_to_write = self._cast_to_write, False
        shown = self._leaf(term, expected)
        self._cast_to_write = pending
        return shown

    def _cast(self, term: Term) -> Shown:
        value = term.children[0]
        is_written, self._cast_to_write = self._cast_to_write or not casts.is_silent_cast(term), False
        if casts.keeps_its_sort(value):
            inner = self._shown(value, NOTHING)
        else:
            inner = Shown(self._ascribed(self.doc(value, 0, KNOWN), value.sort), ATOM)
        return Shown(self._ascribed(inner.doc, term.sort), ATOM) if is_written else inner

    def _leaf(self, term: Term, expected: Expected) -> Shown:
        if isinstance(term, Let):
            return self._let(term)
        if isinstance(term, Lambda):
            return self._function(term, is_typed=False)
        if isinstance(term, Apply) or term.is_a(ar.COORDINATE):
            return self._application(term)
        assert isinstance(term, App)
        self.context.imports.update(mathlib.modules_for(term))
        if term.is_a(Measure) and any(part.is_a(Vector) for part in term.subterms()):
            self.context.imports.update(mathlib.EUCLIDEAN_MEASURE)
        if term.is_partial and (term.head in _INFIX or term.is_a(*_SPECIAL)):
            return self._function(as_lambda(term), is_typed=False)
        if term.is_a(*_QUANTIFIERS):
            return self._quantified(term)
        if term.is_a(*_SPECIAL):
            return self._special(term, expected)
        if term == TYPE:
            # A universe cannot be quantified inside a proposition.
            return Shown("Type" if self._is_inside else "Type*", ATOM)
        return self._notion(term)

    def _special(self, term: App, expected: Expected) -> Shown:
        first = term.children[0]
        if term.is_a(logic.NOT):
            return Shown(Row("¬", self.doc(first, 51, follows=40)), 40)
        if term.is_a(ar.INVERSE):
            return Shown(Row(self.doc(first, ATOM), "⁻¹"), ATOM)
        if term.is_a(ar.ABS):
            inner = self.doc(first)
            # `||` is a token of its own.
            return Shown(
                Row("|", bracketed(inner) if "|" in edge(inner, 0) + edge(inner, -1) else inner, "|"), ATOM
            )
        if term.is_a(RECURSION):
            zero, step, count = (self.doc(child, ATOM) for child in term.children)
            motive = Row("(motive := fun _ => ", self.doc(term.sort), ")")
            return Shown(Fill("Nat.rec", motive, zero, step, count), _APPLICATION)
        choices = term.children[-2:]
        known = [KNOWN, KNOWN] if expected is KNOWN else [*casts.expectations(term).values()][-2:]
        level = 0 if term.is_a(logic.IF) else ATOM
        left, right = (self.doc(choice, level, k) for choice, k in zip(choices, known, strict=True))
        if not term.is_a(logic.IF):
            return Shown(Fill(self.context.library_text(term.head.name), left, right), _APPLICATION)
        self.context.is_classical |= not _is_decidable(first)
        chosen = Fill(Row("if ", self.doc(first), " then", indent=2), left)
        return Shown(Fill(chosen, Row("else ", right), indent=0), 0, is_open=True)

    def _application(self, term: Term) -> Shown:
        arguments: list[Term] = []
        while isinstance(term, Apply) or term.is_a(ar.COORDINATE):
            term, arguments = term.children[0], [term.children[1], *arguments]
        head = self.doc(term, _APPLICATION)
        docs = [self.doc(argument, ATOM, KNOWN) for argument in arguments]
        return Shown(Fill(*(head.parts if isinstance(head, Fill) else [head]), *docs), _APPLICATION)

    def _function(self, term: Lambda, *, is_typed: bool, has_domain: bool = False) -> Shown:
        with self.context.scope():
            names: list[Doc] = []
            body: Term = term
            while isinstance(body, Lambda):
                is_plain = is_typed or (has_domain and not names) or casts.is_inferred(body)
                name = self._bound(body, is_plain=is_plain)
                body = body.body
                names.append(name if is_plain or not (names or isinstance(body, Lambda)) else bracketed(name))
            opening = Row(Fill("fun", *names), " =>")
            value = self.doc(body, 0, KNOWN if is_typed else NOTHING)
            return Shown(Fill(opening, *run_on(value, "binder"), kind="binder"), 0, is_open=True)

    def _bound(self, function: Lambda, *, is_plain: bool) -> Doc:
        variable = function.variable
        sort = None if is_plain else self.doc(variable.sort)
        name = self.context.bind(variable) if variable.name in function.body.free else "_"
        return name if sort is None else Row(name, " : ", sort)

    def _let(self, term: Let) -> Shown:
        with self.context.scope():
            value = self.doc(term.local.body)
            name = self.context.bind(term.local.variable, key=_let_key(term.local))
            body = self.doc(term.body)
        # Without the semicolon, a line that starts with a minus would continue the value.
        ending = [Row(value, ";")] if edge(body, 0) == "-" else run_on(value, "binder")
        binding = Fill(f"let {name} :=", *ending)
        return Shown(Lines(binding, body), 0, is_open=True)

    def _needs_binder(self, premise: Term) -> bool:
        is_cited = isinstance(premise, Hypothesis) and proof_name(premise) in self.context.mentioned
        return is_cited or _is_instance(premise)

    def _quantified(self, term: App) -> Shown:
        sign, binders, body = _QUANTIFIERS.get(term.head, "∀"), list[Term](), bare(term)
        while isinstance(body, App) and not (binders and sign == "∃!"):
            if _QUANTIFIERS.get(body.head) == sign:
                function = as_lambda(body.children[0])
                variable = function.variable
                binders.append(variable if sign == "∀" else Var(variable.name, variable.sort, variable.lean))
                body = function.body
            elif sign == "∀" and body.is_a(logic.IMPLIES) and self._needs_binder(body.children[0]):
                binders.append(body.children[0])
                body = body.children[1]
            else:
                break
        outer, self._is_inside = self._is_inside, True
        with self.context.scope():
            docs = self.binders(binders, [body, *(b.sort if isinstance(b, Var) else b for b in binders)])
            if len(docs) == 1 and isinstance(binders[0], Var) and isinstance(only := docs[0], Row):
                docs = [only if binders[0].implicit else only.parts[1]]
            doc = Fill(
                Row(sign, " ", Fill(*docs, indent=0), ","), *run_on(self.doc(body), "logic"), kind="logic"
            )
        self._is_inside = outer
        return Shown(doc, 0, is_open=True)

    def _notion(self, term: App) -> Shown:
        if term.head.abbreviation is not None:
            term = App(term.head.abbreviation, *term.arguments)
        head, expected = term.head, casts.expectations(term)
        if isinstance(head, Projection) and term.arguments:
            self.context.reference(head.structure)
            field = identifier(head.field.lean or head.field.name)
            return Shown(Row(self.doc(term.arguments[0], ATOM), ".", field), ATOM)
        name = self.context.reference(head) if isinstance(head, Declaration) else ""
        if head.lean is not None:
            return self._notation(term, head.lean.template, name)
        docs = [
            self._argument(term, parameter.name, argument, ATOM, expected[parameter.name])
            for parameter, argument in zip(head.parameters, term.arguments, strict=False)
        ]
        name = name or self.context.library_text(head.name)
        return Shown(Fill(name, *docs), _APPLICATION) if docs else Shown(name, ATOM)

    def _argument(
        self, term: App, name: str, value: Term, level: int, expected: Expected, follows: int = _END
    ) -> Doc:
        if isinstance(value, Lambda) and expected is not KNOWN:
            return self._function(value, is_typed=False, has_domain=_has_domain(term, name)).at(
                level, follows
            )
        return self.doc(value, level, expected, follows)

    def _notation(self, term: App, template: str, declared: str) -> Shown:
        assert term.head.lean is not None
        for parameter in reversed(term.head.parameters[len(term.arguments) :]):
            if not template.endswith(f" #{parameter.name}") or term.head.lean.precedence is not None:
                return self._function(as_lambda(term), is_typed=False)
            template = template.removesuffix(f" #{parameter.name}")
        if declared:
            template = re.sub(rf"^{re.escape(term.head.name)}(?= |$)", lambda _: declared, template)
        words: list[list[Doc]] = [[]]
        with self.context.scope():
            outer, place = dict(self.context.bound), 0
            bound: list[Var] = []
            for hole in HOLE.finditer(template):
                text = template[place : hole.start()]
                text = text if declared else self.context.library_text(text)
                before, space, joined = text.rpartition(" ")
                if space and hole[3] != "var" and not before.endswith((" in", " ∈", " :")):
                    words[-1].append(before)
                    words.append([joined])
                else:
                    words[-1].append(text)
                words[-1].append(self._hole(term, hole, outer, bound))
                place = hole.end()
        words[-1].append(template[place:] if declared else self.context.library_text(template[place:]))
        precedence = term.head.lean.precedence
        if precedence is None:
            precedence = _APPLICATION if " " in template else ATOM
        *rows, last = (_joined(word) for word in words)
        if template[0] not in "∀∃∑∏∫⨆⨅⨍":
            return Shown(Fill(*rows, last), precedence)
        return Shown(Fill(*rows, *run_on(last, "binder"), kind="binder"), precedence, is_open=True)

    def _hole(self, term: App, hole: re.Match[str], outer: dict[str, str], bound: list[Var]) -> Doc:
        """Every `.body` in a notation is under the one variable that its `.var` names."""
        name, level, rest = hole[1] or hole[2], int(hole[4] or ATOM), hole.string[hole.end() :]
        value = term.head.inferred(term.arguments)[name]
        # After the body of a ∑ or an ∫ comes nothing that another one could take for its own.
        follows = 58 if hole[3] == "body" and level >= 60 else level or _END
        if hole[3] == "var":
            function = as_lambda(value)
            bound.append(function.variable)
            is_plain = rest.startswith((" ∈", " in ", " :")) or _has_domain(term, name)
            if is_plain or casts.is_inferred(function):
                others = [a.body for a in term.arguments if isinstance(a, Lambda)]
                is_used = any(function.variable.name in body.free for body in [function.body, *others])
                return self.context.bind(function.variable, is_used=is_used or len(others) > 1)
            return self._bound(function, is_plain=False)
        if hole[3] == "body":
            return self.doc(value(bound[0]) if bound else as_lambda(value).body, level, NOTHING, follows)
        inner, self.context.bound = self.context.bound, dict(outer)
        expected = casts.expectations(term).get(name, NOTHING)
        doc = self._argument(
            term, name, value, level, NOTHING if rest[:1] == "." != rest[1:2] else expected, follows
        )
        self.context.bound = inner
        return doc


_SPECIAL = (logic.NOT, logic.IF, ar.INVERSE, ar.ABS, ar.MIN, ar.MAX, RECURSION)
_PASSING = (logic.IF, ar.MIN, ar.MAX)


def proof_name(premise: Term) -> str:
    """What Lean calls a hypothesis: `hstep`, `h_step_bound`, or just `h`."""
    if not isinstance(premise, Hypothesis):
        return "h"
    if premise.binder or re.fullmatch(r"h\d*", premise.name):
        return premise.binder or premise.name
    return ("h_" if "_" in premise.name else "h") + premise.name


def _joined(parts: list[Doc]) -> Doc:
    parts = [part for part in parts if part != ""]
    return parts[0] if len(parts) == 1 else Row(*parts)


def _is_instance(premise: Term) -> bool:
    return isinstance(premise, Hypothesis) and premise.binder == Hypothesis.INSTANCE


def _binder_kind(binder: Term) -> object:
    return (binder.sort, binder.implicit, binder.silent) if isinstance(binder, Var) else None


def _let_key(local: Local) -> str:
    return f"let {local.variable.name} {hash(local)}"


def _has_domain(term: App, name: str) -> bool:
    """Whether a measure among the arguments gives the domain of the function argument `name`."""
    function = next((parameter for parameter in term.head.parameters if parameter.name == name), None)
    if function is None or not function.sort.is_a(ARROW):
        return False
    given = term.head.parameters[: len(term.arguments)]
    return any(parameter.sort == Measure(function.sort.children[0]) for parameter in given)


def _is_decidable(condition: Term) -> bool:
    condition = bare(condition)
    if condition.is_a(logic.AND, logic.OR, logic.NOT, logic.IMPLIES, logic.IFF):
        return all(map(_is_decidable, condition.children))
    sort = condition.children[0].sort if condition.is_a(*ar.COMPARISONS) else TYPE
    return is_number(sort) or sort.is_a(Fin)
