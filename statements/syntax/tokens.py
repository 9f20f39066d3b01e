"""Split a formula into tokens, as typed or as pasted from a paper."""

import re
import unicodedata
from typing import NamedTuple

from lemmalab.statements.core.errors import InputError

MAX_LENGTH = 500_000
_CONTEXT = 30

_SPELLINGS = {
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("×·⋅∗∙\u2062", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys(["≤", "⩽", "≦"], "<="),
    **dict.fromkeys(["≥", "⩾", "≧"], ">="),
    **dict.fromkeys(["∧", "and", "&&"], "&"),
    **dict.fromkeys(["∨", "or"], "or"),
    **dict.fromkeys(["¬", "not"], "~"),
    **dict.fromkeys(["→", "⟶", "⇒", "⟹", "->", "=>", "==>"], ">>"),
    **dict.fromkeys(["↔", "⇔", "⟺", "<->", "<=>"], "iff"),
    "≠": "!=",
    "=": "==",
    "^": "**",
    "∣": "|",
}


def _written_as(style: str) -> str:
    """The characters that Unicode calls superscripts or fractions. All that formulas use lie below U+3000."""
    return "".join(c for c in map(chr, range(0x3000)) if unicodedata.decomposition(c).startswith(style))


# The ordinal signs are typed for degrees. Unicode has no raised slash, so a Cree letter is used for one.
_RAISED = re.sub("[ªº℠™]", "", _written_as("<super>")) + "ᐟ"
_FRACTIONS = _written_as("<fraction>")
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\u2060\u2061\ufeff]+)
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<raised>[{_RAISED}]+)
    |(?P<fraction>[{_FRACTIONS}])
    |(?P<name>[^\W\d{_RAISED}{_FRACTIONS}][^\W{_RAISED}{_FRACTIONS}]*['′’″]*)
    |(?P<sign><=>|<->|==>|\*\*|<=|>=|==|!=|>>|->|=>|//|&&|.)""",
    re.VERBOSE | re.DOTALL,
)
# NFKC would turn ϖ into π, which is a constant.
_KEPT_APART = str.maketrans({"ϖ": "varpi", "′": "'", "’": "'", "″": "''"})


class Token(NamedTuple):
    kind: str
    text: str
    position: int
    typed: str = ""
    """As it stands in the source. The tokens that spell out a superscript or a fraction all have its text."""

    @property
    def end(self) -> int:
        return self.position + len(self.typed)


def is_superscript(token: Token) -> bool:
    return token.typed != "" and token.typed[0] in _RAISED


def subscript_of(token: Token) -> str:
    """k for the name a_k or aₖ, and nothing for a name without a subscript."""
    lowered = "".join(c for c in token.typed if unicodedata.decomposition(c).startswith("<sub>"))
    return plain_name(lowered) or token.text.partition("_")[2]


def plain_name(name: str) -> str:
    """One spelling for a name however it was typed: α and alpha, x₁ and x1."""
    name = name.strip()
    if name.isascii():
        return name
    return "".join(map(_spelled, unicodedata.normalize("NFKC", name.translate(_KEPT_APART))))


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
    tokens: list[Token] = []
    for found in _TOKEN.finditer(source):
        kind, text, position = str(found.lastgroup), found[0], found.start()
        if kind == "space":
            continue
        if kind in ("raised", "fraction"):
            tokens += [part._replace(position=position, typed=text) for part in _spelled_out(kind, text)]
        elif text in _SPELLINGS:
            tokens.append(Token("sign", _SPELLINGS[text], position, text))
        elif kind == "name" and not (text[0].isalpha() or text[0] == "_"):
            raise error_at(source, position, f"{text[0]!r} is neither a letter nor a plain digit")
        else:
            plain = plain_name(text) if kind == "name" else text.replace("−", "-")
            tokens.append(Token(kind, plain, position, text))
    return [*tokens, Token("end", "", len(source))]


def _spelled_out(kind: str, text: str) -> list[Token]:
    """½ as (1/2), and ²ⁿ⁺¹ as **(2*n+1)."""
    plain = unicodedata.normalize("NFKC", text).replace("ᐟ", "/")
    with_products = re.sub(r"(?<=[\w)])(?=[^\W\d]|\()", "*", plain)
    return tokenize(f"{'**' * (kind == 'raised')}({with_products})")[:-1]
