"""The JSON that Prove2Me takes: one object for each file of definitions and for each theorem."""

import json
from textwrap import indent

from lemmalab.lean_bridge.printing.library import Library
from lemmalab.lean_bridge.printing.names import qualified
from lemmalab.lean_bridge.project.manifest import Pin
from lemmalab.lean_bridge.project.pins import PROVE2ME_DEFAULT, prove2me_environment
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.syntax.latex import Printer, latex
from lemmalab.statements.syntax.typesetting import WORDS, Block, block

_LONGEST_TITLE = 200


def path_for(module: str) -> str:
    return f"submissions/{module.rpartition('.')[2]}.json"


def definition_json(module: str, title: str, text: str, pin: Pin) -> str:
    name = module.removeprefix("Definitions.Def_")
    return _json(
        definition_name=name, definition_title=title[:_LONGEST_TITLE], definition=text, env=_env(pin)
    )


def theorem_json(milestone: Milestone, library: Library, text: str, pin: Pin) -> str:
    """`text` is its file without the comment. The preamble may hold only imports and `open`s."""
    theorem = library.theorem(milestone)
    start = text.index("\nnamespace " if theorem.namespace else theorem.text(documented=False))
    return _json(
        theorem_name=qualified(theorem.full_name),
        theorem_title=(milestone.title or milestone.id)[:_LONGEST_TITLE],
        preamble=text[:start].strip(),
        formal_statement=text[start:].strip(),
        natural_language_statement=_in_words(milestone),
        source=milestone.source,
        env=_env(pin),
    )


def _env(pin: Pin) -> str:
    """An upload with no `env` goes to the default environment."""
    revision = prove2me_environment(pin) or pin.mathlib or ""
    return "" if revision == PROVE2ME_DEFAULT else revision


def _json(**fields: str) -> str:
    return (
        json.dumps({key: text for key, text in fields.items() if text}, indent=2, ensure_ascii=False) + "\n"
    )


def _in_words(milestone: Milestone) -> str:
    """Markdown with KaTeX: the summary, the formula, what its symbols mean, and last the note on Lean."""
    paragraphs = [milestone.summary, _markdown(block(milestone.statement, Printer()))]
    meanings = [f"- ${latex(d(*d.parameters))}$: {d.summary}" for d in milestone.declarations if d.summary]
    paragraphs.append("\n".join(meanings))
    if milestone.added:
        paragraphs += ["**Formalization Note**", "\n".join(f"- {note}" for note in milestone.added)]
    return "\n\n".join(filter(None, paragraphs))


def _markdown(shown: Block) -> str:
    rows = [f"{WORDS[row.kind]} {', '.join(f'${item.latex}$' for item in row.items)}" for row in shown.rows]
    premises = "; ".join(rows)
    paragraphs = [
        premises and f"{premises[0].upper()}{premises[1:]}:",
        shown.claim and f"$$\n{shown.claim}\n$$",
    ]
    paragraphs += ["- " + indent(_markdown(part), "  ").lstrip() for part in shown.parts]
    return "\n\n".join(filter(None, paragraphs))
