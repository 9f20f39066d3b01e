"""The files that come with the package: jinja2 templates, which hold no mathematics, and fixed texts."""

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def static_text(name: str) -> str:
    return files("lemmalab.lean_bridge").joinpath(f"static/{name}").read_text(encoding="utf-8")


def filled(template: str, **values: object) -> str:
    text = _environment().get_template(f"{template}.jinja").render(values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("lemmalab.lean_bridge")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
