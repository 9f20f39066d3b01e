"""Every file of the site, as text."""

import base64
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import pygments
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers.lean import Lean4Lexer
from pygments.token import Token

from lemmalab.reports import forms, graph, mathml, notes, numbers, plots, values
from lemmalab.reports.entries import GRADES, VERDICTS, Entry
from lemmalab.reports.folder import SIGNATURE
from lemmalab.reports.grouping import groups_of
from lemmalab.reports.overview import Overview
from lemmalab.reports.record import Run, anchor
from lemmalab.reports.replay import replay_command
from lemmalab.statements.syntax.latex_names import symbol
from lemmalab.statements.syntax.typesetting import WORDS, Block

_PACKAGE = Path(__file__).parent
_MARKED = (Token.Keyword, Token.Comment, Token.String, Token.Number, Token.Generic.Error)
_LEXER, _FORMATTER = Lean4Lexer(), HtmlFormatter(nowrap=True)


def site_files(run: Run) -> dict[str, str]:
    groups = groups_of(run)
    entries = [entry for group in groups for entry in group.entries]
    environment = _environment()
    environment.globals |= {"run": run, "groups": groups, "by_id": {entry.id: entry for entry in entries}}
    files = _static_files()
    for group in groups:
        files[group.path] = environment.get_template("collection.html").render(group=group, root="../")
    for entry in entries:
        template = environment.get_template("milestone.html")
        files[entry.path] = template.render(entry=entry, root="../", anchors=_anchors(entry), placed=set())
    front = environment.get_template("index.html")
    return files | {
        "index.html": front.render(entries=entries, overview=Overview(entries), root="", placed=set())
    }


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_PACKAGE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "formula": mathml.formula,
        "number": numbers.number,
        "ratio": numbers.ratio,
        "lean": _highlighted,
        "instance_value": values.instance_value,
        "note": notes.note,
        "with_error": numbers.with_error,
        "without_proof": _without_proof,
    }
    functions = (
        *(anchor, symbol, forms.forms_of, forms.repair_of, numbers.digits_apart, numbers.comparison),
        *(graph.collection_graph, graph.neighbourhood_graph, replay_command, zip),
        numbers.why_it_fails,
        *(plots.sides_figure, plots.ray_figure, plots.spread_figure),
    )
    environment.globals |= {function.__name__: function for function in functions}
    environment.globals |= {"SIGNATURE": SIGNATURE, "WORDS": WORDS, "VERDICTS": VERDICTS, "GRADES": GRADES}
    environment.globals["LARGEST_GRAPH"] = graph.LARGEST_GRAPH
    return environment


def _static_files() -> dict[str, str]:
    """The font goes inside a style sheet, as some browsers load no font file from `file://`."""
    static = _PACKAGE / "static"
    texts = {name: (static / name).read_text("utf-8") for name in ("report.css", "report.js")}
    licence = (static / "stix-two-math.LICENSE.txt").read_text("utf-8")
    font = base64.b64encode((static / "stix-two-math.woff2").read_bytes()).decode()
    face = f'font-family: "Report Math"; src: url(data:font/woff2;base64,{font})'
    texts["font.css"] = f"/*\n{licence}*/\n@font-face {{ {face}; }}\n"
    return {f"static/{name}": f"/* {SIGNATURE} */\n{text}" for name, text in texts.items()}


def _anchors(entry: Entry) -> dict[str, str]:
    """What a formula on this page can link to, with tooltips."""
    definitions = {anchor("def", d.name): d.summary or d.name for d in entry.definitions}
    return definitions | dict.fromkeys(_lets(entry.statement.published), "Defined in the statement")


def _lets(block: Block) -> Iterator[str]:
    yield from (item.name for row in block.rows if row.kind == "let" for item in row.items)
    for part in block.parts:
        yield from _lets(part)


def _without_proof(theorem: str) -> str:
    return re.sub(r"\s*:=\s*(by\s+)?sorry\s*$", "", theorem)


@lru_cache(maxsize=2048)
def _highlighted(code: str) -> Markup:
    """Only a few kinds of token are marked: a span round each would be most of the site's size."""
    runs = groupby(
        _LEXER.get_tokens(code), lambda token: next((k for k in _MARKED if token[0] in k), Token.Text)
    )
    merged = [(kind, "".join(text for _, text in run)) for kind, run in runs]
    return Markup(pygments.format(merged, _FORMATTER).removesuffix("\n"))
