"""Terms as Lean 4 text, with the brackets and casts that Lean needs and few others.

Throughout, `level` is the precedence that a place asks for, and `follows` is that of the operator
after it. `casts.py` says when a type has to be written.
"""

from lemmalab.lean_bridge.printing import binders, casts, conversions, mathlib, notations
from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.line_breaks import Doc, Fill, Row, bracketed, edge
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.printing.precedence import APPLICATION, COMPARISON, END, NEGATION, Shown, infix_of
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import RECURSION
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import Fin, is_number
from lemmalab.statements.core.terms import (
    ARROW,
    ATOM,
    App,
    Apply,
    Hypothesis,
    Labelled,
    Lambda,
    Let,
    Local,
    Num,
    Term,
    Var,
    bare,
)
from lemmalab.statements.syntax.precedence import Infix
from lemmalab.statements.syntax.text import numeral

KNOWN, NOTHING = Expected.KNOWN, Expected.NOTHING
_CHOICES = (logic.IF, ar.MIN, ar.MAX)
_PREFIXES = (logic.NOT, ar.NEGATE, ar.INVERSE, ar.ABS)


class Printer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._wants_anchor = False
        """The tree being printed has no leaf of its own type, so its next cast is written out."""

    def doc(self, term: Term, level: int = 0, expected: Expected = NOTHING, follows: int = END) -> Doc:
        """A term that Lean elaborates by itself, such as an argument."""
        if isinstance(term, Lambda):
            return binders.function(self, term, is_typed=expected is KNOWN).at(level, follows)
        is_settled = expected is KNOWN or casts.is_anchored(term)
        outer, self._wants_anchor = self._wants_anchor, not is_settled and casts.has_silent_cast(term)
        if is_settled or self._wants_anchor or expected is Expected.LATER:
            doc = self._operand(term, level, follows, expected)
        else:
            doc = self._ascribed(self._operand(term, 0, END), term.sort)
        self._wants_anchor = outer
        return doc

    def _note_needs(self, term: App) -> None:
        self.context.imports.update(mathlib.modules_for(term))
        self.context.is_classical |= mathlib.may_need_decidability(term)
        self.context.has_complex_order |= mathlib.needs_complex_order(term)

    def _ascribed(self, doc: Doc, sort: Term) -> Doc:
        return Row("(", doc, " : ", self.doc(sort), ")")

    def _operand(self, term: Term, level: int, follows: int, expected: Expected = NOTHING) -> Doc:
        """A term within the tree that is being printed."""
        term = _unlabelled(term)
        infix = infix_of(term)
        if (
            not isinstance(term, App)
            or infix is None
            or term.is_partial
            or binders.binds_its_premise(self, term)
        ):
            return self._leaf(term, expected).at(level, follows)
        stands = infix.precedence >= level
        chain = self._chain(term, infix, follows if stands else END)
        return chain if stands else bracketed(chain)

    def _chain(self, term: App, infix: Infix, follows: int) -> Doc:
        """Operators of one precedence, so that their operands fill lines together."""
        self._note_needs(term)
        (*operands, last), signs = self._flattened(term, infix)
        if term.is_a(*ar.COMPARISONS) and not casts.is_anchored(*term.children):
            self._wants_anchor = any(map(casts.has_silent_cast, term.children))
        parts: list[Doc] = []
        for operand, sign in zip(operands, signs, strict=True):
            level = max(infix.left, infix.right) if parts else infix.left
            parts.append(Row(self._link(term, operand, level, infix.precedence, is_last=False), f" {sign}"))
        parts.append(self._link(term, last, infix.right, follows, is_last=True))
        if term.is_a(ar.POWER):
            return Row(parts[0], " ", parts[1])
        if infix.precedence >= COMPARISON:
            return Fill(*parts)
        return Fill(*parts, indent=0, kind="premises" if term.is_a(logic.IMPLIES) else "clauses")

    def _flattened(self, term: App, infix: Infix) -> tuple[list[Term], list[str]]:
        operands, signs = list(term.children), [infix.sign]
        while (inner := infix_of(operands[0])) and inner.precedence == infix.precedence == infix.left:
            operands[:1], signs = operands[0].children, [inner.sign, *signs]
        while infix.right == infix.precedence < COMPARISON and (last := _unlabelled(operands[-1])).is_a(
            term.head
        ):
            if binders.binds_its_premise(self, last):
                break
            operands[-1:], signs = last.children, [*signs, infix.sign]
        return operands, signs

    def _link(self, term: App, operand: Term, level: int, follows: int, *, is_last: bool) -> Doc:
        """One operand. An exponent and a scalar are outside the tree of their operator."""
        is_bare_comparison = term.is_a(*ar.COMPARISONS) and not (
            self._wants_anchor or casts.is_anchored(*term.children)
        )
        if term.is_a(ar.POWER) if is_last else is_bare_comparison:
            return self.doc(operand, level, casts.by_default(operand), follows)
        # A matrix product does not tell Lean the type of the `1` in it.
        is_unit = (
            isinstance(operand, Num) and not is_number(operand.sort) and term.is_a(ar.MULTIPLY, ar.SCALE)
        )
        if is_unit or (term.is_a(ar.SCALE) and not is_last):
            return self.doc(operand, level, NOTHING, follows)
        return self._operand(operand, level, follows)

    def _leaf(self, term: Term, expected: Expected) -> Shown:
        if isinstance(term, Num):
            return Shown(numeral(term), ATOM)
        if isinstance(term, Var):
            return Shown(self.context.bound.get(term.name) or identifier(term.lean or term.name), ATOM)
        if isinstance(term, Local):
            return Shown(self.context.bound[binders.key_of(term)], ATOM)
        if isinstance(term, Let):
            return binders.let(self, term)
        if isinstance(term, Lambda):
            return binders.function(self, term)
        if isinstance(term, Apply) or term.is_a(ar.COORDINATE):
            return self._application(term)
        assert isinstance(term, App)
        self._note_needs(term)
        if converted := conversions.shown(self, term):
            return converted
        if term.is_partial and (infix_of(term) or term.is_a(*_PREFIXES, *_CHOICES, RECURSION)):
            return binders.function(self, as_lambda(term))
        if term.is_a(*logic.QUANTIFIERS, logic.IMPLIES):
            return binders.quantified(self, term)
        if term.is_a(ar.CAST):
            return self._cast(term)
        if term.is_a(*_PREFIXES):
            return self._unary(term)
        if term.is_a(*_CHOICES):
            return self._choice(term, expected)
        return self._recursor(term) if term.is_a(RECURSION) else notations.applied(self, term)

    def _cast(self, term: App) -> Shown:
        value = term.children[0]
        is_written, self._wants_anchor = self._wants_anchor or not casts.is_silent_cast(term), False
        if casts.keeps_its_sort(value):
            inner = self._leaf(value, NOTHING)
        else:
            inner = Shown(self._ascribed(self.doc(value, 0, KNOWN), value.sort), ATOM)
        return Shown(self._ascribed(inner.doc, term.sort), ATOM) if is_written else inner

    def _unary(self, term: App) -> Shown:
        operand = term.children[0]
        if term.is_a(ar.NEGATE):
            # `--` would start a comment.
            return Shown(
                Row("-", self._operand(operand, NEGATION + operand.is_a(ar.NEGATE), NEGATION)), NEGATION
            )
        if term.is_a(logic.NOT):
            return Shown(Row("¬", self.doc(operand, COMPARISON + 1)), 40)
        if term.is_a(ar.INVERSE):
            return Shown(Row(self.doc(operand, ATOM), "⁻¹"), ATOM)
        inner = self.doc(operand)
        # `||` is a token of its own.
        return Shown(
            Row("|", bracketed(inner) if "|" in edge(inner, 0) + edge(inner, -1) else inner, "|"), ATOM
        )

    def _choice(self, term: App, expected: Expected) -> Shown:
        known = [KNOWN, KNOWN] if expected is KNOWN else [*casts.expectations(term).values()][-2:]
        level = 0 if term.is_a(logic.IF) else ATOM
        left, right = (
            self.doc(option, level, k) for option, k in zip(term.children[-2:], known, strict=True)
        )
        if not term.is_a(logic.IF):
            return Shown(Fill(self.context.library_text(term.head.name), left, right), APPLICATION)
        condition = term.children[0]
        self.context.is_classical |= not _is_decidable(condition)
        chosen = Fill(Row("if ", self.doc(condition), " then", indent=2), left)
        return Shown(Fill(chosen, Row("else ", right), indent=0), 0, is_open=True)

    def _recursor(self, term: App) -> Shown:
        """For a recursion that is not the whole body of a definition."""
        motive = Row("(motive := fun _ => ", self.doc(term.sort), ")")
        return Shown(
            Fill("Nat.rec", motive, *(self.doc(child, ATOM) for child in term.children)), APPLICATION
        )

    def _application(self, term: Term) -> Shown:
        arguments: list[Doc] = []
        while isinstance(term, Apply) or term.is_a(ar.COORDINATE):
            term, argument = term.children
            arguments.insert(0, self.doc(argument, ATOM, KNOWN))
        if term.is_a(ar.AS) and not term.children[0].sort.is_a(ARROW):
            term = term.children[0]
        head = self.doc(term, APPLICATION)
        return Shown(Fill(*(head.parts if isinstance(head, Fill) else [head]), *arguments), APPLICATION)


def _unlabelled(term: Term) -> Term:
    while isinstance(term, Hypothesis | Labelled):
        term = term.body
    return term


def _is_decidable(condition: Term) -> bool:
    condition = bare(condition)
    if condition.is_a(logic.AND, logic.OR, logic.NOT, logic.IMPLIES, logic.IFF):
        return all(map(_is_decidable, condition.children))
    return condition.is_a(*ar.COMPARISONS) and (
        is_number(sort := condition.children[0].sort) or sort.is_a(Fin)
    )
