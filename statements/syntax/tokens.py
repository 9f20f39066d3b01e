"""Split a formula into tokens, as typed or as pasted from a paper."""

import re
import unicodedata
from typing import NamedTuple

from lemmalab.statements.core.errors import InputError

MAX_LENGTH = 500_000
_CONTEXT = 30

_SPELLINGS = {
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("×·⋅∗∙", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys(["≤", "⩽", "≦"], "<="),
    **dict.fromkeys(["≥", "⩾", "≧"], ">="),
    **dict.fromkeys(["∧", "and", "&&"], "&"),
    **dict.fromkeys(["∨", "or"], "or"),
    **dict.fromkeys(["¬", "not"], "~"),
    **dict.fromkeys(["→", "⇒", "->", "=>"], ">>"),
    "≠": "!=",
    "=": "==",
    "^": "**",
    "∣": "|",
    "[": "(",
    "]": ")",
}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FRACTIONS = "½⅓⅔¼¾⅕⅙⅛"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+)
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<raised>⁻?[{_SUPERSCRIPTS}]+)
    |(?P<fraction>[{_FRACTIONS}])
    |(?P<name>[^\W\d{_SUPERSCRIPTS}{_FRACTIONS}][^\W{_SUPERSCRIPTS}{_FRACTIONS}]*'*)
    |(?P<sign>\*\*|<=|>=|==|!=|>>|->|=>|//|&&|.)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    text: str
    position: int


def plain_name(name: str) -> str:
    """One spelling for a name however it was typed: α and alpha, x₁ and x1."""
    name = name.strip()
    return name if name.isascii() else "".join(map(_spelled, unicodedata.normalize("NFKC", name)))


def _spelled(character: str) -> str:
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if not greek:
        return character
    letter = greek[2].lower().replace("lamda", "lambda")
    return letter if greek[1] == "SMALL" else letter.capitalize()


def error_at(source: str, position: int, cause: str) -> InputError:
    start = max(0, position - _CONTEXT)
    excerpt = re.sub(r"\s", " ", source[start : position + _CONTEXT])
    return InputError(f"{cause}, at character {position + 1}:\n  {excerpt}\n  {' ' * (position - start)}^")


def tokenize(source: str) -> list[Token]:
    if len(source) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH} characters, and this has {len(source)}")
    tokens = []
    for found in _TOKEN.finditer(source):
        kind, text, position = str(found.lastgroup), found[0], found.start()
        if kind == "space":
            continue
        if kind in ("raised", "fraction"):
            spelled = f"{'**' * (kind == 'raised')}({unicodedata.normalize('NFKC', text)})"
            tokens += [part._replace(position=position) for part in tokenize(spelled)[:-1]]
        elif text in _SPELLINGS:
            tokens.append(Token("sign", _SPELLINGS[text], position))
        else:
            plain = plain_name(text) if kind == "name" else text.replace("−", "-")
            tokens.append(Token(kind, plain, position))
    return [*tokens, Token("end", "", len(source))]
