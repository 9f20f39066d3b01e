"""The search's remarks, which are written for a terminal, with the symbols and numbers of the page."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from lemmalab.reports.mathml import formula
from lemmalab.reports.numbers import number
from lemmalab.reports.values import with_signs
from lemmalab.statements.syntax.latex_names import spelled, symbol

_PIECE = re.compile(
    r"(`[^`]+`|(?<![\w.])\d+(?:\.\d+)?e[+-]?\d+\b|(?<![\w.])[A-Za-z]\w*(?:\.[A-Za-z]\w*)*)", re.A
)
_SHORT_WORDS = {
    "a",
    "A",
    "I",
    "an",
    "as",
    "at",
    "be",
    "by",
    "if",
    "in",
    "is",
    "it",
    "no",
    "of",
    "on",
    "or",
    "so",
    "to",
}


def note(text: str, symbols: Mapping[str, str]) -> Markup:
    """`symbols` has the LaTeX of the statement's variables."""
    pieces = _PIECE.split(text)
    return Markup("").join(
        _piece(piece, symbols) if index % 2 else re.sub(r"^\*$|(?<=\S)\*|\*(?=\S)", "·", with_signs(piece))
        for index, piece in enumerate(pieces)
    )


def _piece(piece: str, symbols: Mapping[str, str]) -> str:
    if piece.startswith("`"):
        return Markup("<code>{}</code>").format(piece.strip("`"))
    if piece[0].isdigit():
        return number(piece, len(piece.partition("e")[0]))
    is_word = piece.isalpha() and (len(piece) > 2 or piece in _SHORT_WORDS)
    is_greek = len(piece) > 1 and piece.isalpha() and symbol(piece) != spelled(piece)
    if is_greek or (piece in symbols and not is_word):
        return formula(symbols.get(piece) or symbol(piece))
    return piece
