"""The lemmas and tactics of `static/Helpers.lean`. A file of disproofs declares those that it cites."""

import re
from functools import cache

from lemmalab.lean_bridge.templating import static_text

_NAME = re.compile(r"\b(?:Disproof\.|by_)\w+")


def is_helper(name: str) -> bool:
    return name in _declarations()


def helpers_for(text: str) -> list[str]:
    """The declarations that it needs, each after those that it cites."""
    found: dict[str, str] = {}

    def visit(text: str, above: tuple[str, ...]) -> None:
        for name in filter(is_helper, _NAME.findall(text)):
            if name not in found and name not in above:
                visit(_declarations()[name], (*above, name))
                found[name] = _declarations()[name]

    visit(text, ())
    return list(found.values())


@cache
def _declarations() -> dict[str, str]:
    """Blank lines part them, and the first name in each is its own."""
    return {_NAME.findall(text)[0]: text for text in static_text("Helpers.lean").strip().split("\n\n")}
