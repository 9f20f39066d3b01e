"""The `\\href`s that tie a symbol to its definition."""

import re

LINK = re.compile(r"\\href\{([\w-]+)\}\{")
"""The opening of a link, with its anchor."""
_GROUP = r"\{(?:[^{}#]|\{[^{}#]*\})*\}"
_SYMBOL = rf"(?!\\(left|right|frac|sqrt|begin|big|Big))(\\[a-zA-Z]++({_GROUP})?|[a-zA-Z])(?!\{{)"
_INDEX = rf"_(\w|\\[a-zA-Z]++(?!\{{)|{_GROUP})"
_OWN_PARTS = [
    re.compile(r"^[^#]+$"),
    re.compile(r"\(\\math[a-z]+\{[^#()]*\)"),
    re.compile(rf"^{_SYMBOL}({_INDEX})?"),
    re.compile(rf"\\text{_GROUP}"),
    re.compile(rf"(?<![_^])\\math(cal|rm|bf|sf|frak){_GROUP}"),
    re.compile(rf"(?<=_)(\d|{_GROUP})$"),
]
"""What to link, best first: all of it, a tag like (H₁), the leading symbol, words, a letter, an index."""


def linked(template: str, anchor: str | None) -> str:
    """Only a notation's own part is the link, as its arguments may be links too."""
    own = next(filter(None, (pattern.search(template) for pattern in _OWN_PARTS)), None) if anchor else None
    if own is None:
        return template
    link = rf"\href{{{anchor}}}{{{own[0]}}}"
    return template[: own.start()] + link + template[own.end() :]


def unlinked(latex: str) -> str:
    return LINK.sub("{", latex)


def with_free_index(latex: str) -> str:
    """A linked symbol with its index outside the link, so that an exponent can stand above it."""
    indexed = re.fullmatch(rf"(?P<link>{LINK.pattern}{_SYMBOL})(?P<index>{_INDEX})\}}", latex)
    return latex if indexed is None else f"{indexed['link']}}}{indexed['index']}"
