"""The values of an instance, to read. They stay exact, and the replay command has whatever is left out."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal
from itertools import groupby

from markupsafe import Markup

_LONGEST_TEXT, _LONGEST_PARSED = 400, 20_000
_MOST_ENTRIES, _LARGEST_MATRIX, _DEEPEST = 24, 12, 6
_SHORTEST_RUN = 6
"""Fewer equal entries, or like terms, are quicker to read written out."""
_LOWERED, _RAISED = (str.maketrans("0123456789", digits) for digits in ("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
_FRACTION = re.compile(r"(-?\d{1,20})/([1-9]\d{1,19})")
_COORDINATE = re.compile(r"\bx(\d{1,9})\b")
_SIGNS = {"*": "·", "-": "−", "sqrt(": "√(", "<=": "≤", ">=": "≥", "!=": "≠", " & ": " and "}


def instance_value(value: object, depth: int = 0) -> Markup:
    if depth > _DEEPEST:
        return Markup("…")
    if isinstance(value, Mapping):
        return _table(value, depth)
    if isinstance(value, list):
        return _matrix(value, depth) if _is_small_matrix(value) else _listed(value, depth)
    text = str(value).lower() if isinstance(value, bool) else str(value)
    match _expression(text):
        case ast.List() as entries:
            return instance_value(_nested(entries, text), depth + 1)
        case ast.Call(func=ast.Name(id="Piecewise"), args=pieces) if all(map(_is_pair, pieces)):
            return _cases([_nested(piece, text) for piece in pieces], depth)
    return Markup.escape(_readable(text))


def with_signs(text: str) -> str:
    """A formula with the signs and exponents of print."""
    text = re.sub(r"(?:\^|\*\*)(\d+)(?![\d^e]|\.\d|\*\*)", lambda power: power[1].translate(_RAISED), text)
    return text.replace("**", "^").replace("+ -", "− ")


def _expression(text: str) -> ast.expr | None:
    """Parsed for its layout, and never run."""
    if len(text) > _LONGEST_PARSED or not text.startswith(("[", "Piecewise(")):
        return None
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_pair(node: ast.expr) -> bool:
    return isinstance(node, ast.Tuple) and len(node.elts) == 2


def _nested(node: ast.expr, text: str) -> list[object]:
    parts = node.elts if isinstance(node, ast.List | ast.Tuple) else []
    return [_nested(p, text) if isinstance(p, ast.List) else ast.get_source_segment(text, p) for p in parts]


def _is_small_matrix(rows: Sequence[object]) -> bool:
    lists = [row for row in rows if isinstance(row, list)]
    is_flat = not any(isinstance(entry, list | Mapping) for row in lists for entry in row)
    widths = {len(row) for row in lists}
    is_rectangle = len(lists) == len(rows) > 1 and len(widths) == 1 and 0 not in widths
    return is_rectangle and is_flat and max(len(rows), *widths) <= _LARGEST_MATRIX


def _grid(kind: str, columns: int, cells: Iterable[str]) -> Markup:
    spans = Markup("").join(Markup("<span>{} </span>").format(cell) for cell in cells)
    return Markup('<span class="{}" style="--columns: {}">{}</span>').format(kind, columns, spans)


def _matrix(rows: Sequence[Sequence[object]], depth: int) -> Markup:
    return _grid("matrix", len(rows[0]), (instance_value(entry, depth + 1) for row in rows for entry in row))


def _table(table: Mapping[object, object], depth: int) -> Markup:
    cells = [
        cell
        for key, value in list(table.items())[:_MOST_ENTRIES]
        for cell in (Markup("{}:").format(key), instance_value(value, depth + 1))
    ]
    cells += [Markup("…"), _aside(f"{len(table):,} in all")] * (len(table) > _MOST_ENTRIES)
    return _grid("mapping", 2, cells) if table else Markup("{}")


def _cases(pieces: Sequence[Sequence[object]], depth: int) -> Markup:
    cells: list[str] = []
    for value, condition in pieces[:_MOST_ENTRIES]:
        words = "otherwise" if condition == "True" else f"if {_readable(str(condition))}"
        cells += [instance_value(value, depth + 1), words]
    cells += ["…", _aside(f"{len(pieces):,} pieces")] * (len(pieces) > _MOST_ENTRIES)
    return _grid("piecewise", 2, cells)


def _listed(entries: Sequence[object], depth: int) -> Markup:
    shown: list[Markup] = []
    for entry, run in groupby(entries):
        if len(shown) >= _MOST_ENTRIES:
            shown.append(Markup("… {}").format(_aside(f"{len(entries):,} entries")))
            break
        one, length = instance_value(entry, depth + 1), sum(1 for _ in run)
        shortened = Markup("{0}, …, {0} {1}").format(one, _aside(f"({length:,} equal entries)"))
        shown += [shortened] if length >= _SHORTEST_RUN else [one] * length
    return Markup("({})").format(Markup(", ").join(shown))


def _aside(words: str) -> Markup:
    return Markup("<small>{}</small>").format(words)


def _readable(text: str) -> str:
    """21/1000 becomes 0.021, and 3/8 stays."""
    if (fraction := _FRACTION.fullmatch(text)) and 10**20 % int(fraction[2]) == 0:
        text = format(Context(prec=60).divide(*map(Decimal, fraction.groups())), "f")
    text = _COORDINATE.sub(lambda name: "x" + name[1].translate(_LOWERED), _with_ellipses(text))
    text = re.sub(r"\boo\b", "∞", with_signs(text))
    for typed, sign in _SIGNS.items():
        text = text.replace(typed, sign)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def _with_ellipses(text: str) -> str:
    """A sum of one term over consecutive coordinates keeps only its ends."""

    def pattern(place: int, term: str) -> str:
        return _COORDINATE.sub(lambda name: f"x[{int(name[1]) - place}]", term) if "x" in term else str(place)

    runs = groupby(enumerate(text.split(" + ")), lambda numbered: pattern(*numbered))
    terms = []
    for _, numbered in runs:
        run = [term for _, term in numbered]
        terms += [run[0], "…", run[-1]] if len(set(run)) >= _SHORTEST_RUN else run
    return " + ".join(terms)
