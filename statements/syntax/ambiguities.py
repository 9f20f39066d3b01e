"""Notation that people mean in more than one way. It is refused, with the ways to write each meaning."""

from collections.abc import Sequence

from lemmalab.statements.syntax.tokens import Token, error_at, is_superscript

_HINTS = {
    "{}": "write frac(x) for a fractional part, and round brackets to group",
    "\\$": "LaTeX is not read: write sqrt(x), (a + b)/c and <=",
    "±∓": "state each sign apart, and join the two by `and` or `or`",
    "∞": "it is not a real number",
    "∀∃": "variables need no ∀, and a claim with ∃ is written in Python or Lean",
    "∈∉": "write a range as 0 <= x <= 1, and declare whole variables nat or int",
    "≡": "write a congruence as Mod(a - b, n) = 0",
    "≈∼≃≪≫≲≳": "state the error or the constant, as in |a - b| <= 1/100",
    "°": "angles are in radians: write 30*pi/180",
    "∑∏": "write Sum(1/k, (k, 1, n)) or Product(…)",
    "∛∜": "write cbrt(x) or root(x, 4)",
    "!": "a factorial follows its number, and one of a factorial is written (n!)!",
}
_WITH_FACTORIALS = {"!", "factorial", "binomial", "Product"}


def hint_for(sign: str) -> str:
    """What to write in place of a sign that has no meaning in a formula, or nothing."""
    return next((f" ({hint})" for signs, hint in _HINTS.items() if sign and sign in signs), "")


def refuse_ambiguous_signs(source: str, tokens: Sequence[Token]) -> None:
    has_factorials = any(token.text in _WITH_FACTORIALS for token in tokens)
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if cause := _ambiguity(before, token, after, has_factorials=has_factorials):
            raise error_at(source, token.position, cause)


def _ambiguity(before: Token, token: Token, after: Token, *, has_factorials: bool) -> str:
    is_attached = before.end == token.position
    if token.typed == "!=" and is_attached and before.text != "!" and after.text != "0":
        is_lopsided = token.end < after.position
        if has_factorials or is_lopsided or before.kind == after.kind == "number":
            return "!= may be ≠ or a factorial before =: write a != b with both spaces, or n! = m"
    if token.text == "%" and is_attached and before.kind == "number" and after.text in ("+", "-"):
        return "% is a remainder: write 5/100 for five per cent, or Mod(a, b)"
    if token.text == "1" and before.typed == "^" and after.text == "/":
        return "an exponent that is a fraction needs brackets, as in x^(1/2)"
    if token.text == "," and is_attached and token.end == after.position and before.kind == "number":
        has_leading_zero = after.kind == "number" and after.text.startswith("0") and after.text[1:2].isdigit()
        if has_leading_zero:
            return "a decimal takes a point, and thousands take no separator"
    if token.text in ("**", "!") and before.text == ")" and is_superscript(before):
        return "it is unclear what this applies to: put brackets round the power or its exponent"
    return ""
