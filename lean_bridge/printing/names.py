"""Users' names and prose, made safe to stand in a Lean file or to name one."""

import re
import textwrap
import unicodedata

from lemmalab.lean_bridge.printing.line_breaks import WIDTH
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.files import digest

CLAIMS = "Claims"
"""The namespace of a theorem that names none: at the root it could collide with one of Mathlib's."""

# Lean's `isIdFirst` and `isIdRest`. λ, Π and Σ are notation, not letters.
_FIRST = "A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ωϊ-ϻἀ-῾℀-⅏𝒜-𝖟"
_REST = _FIRST + "0-9'!?₀-₉ₐ-ₜᵢ-ᵪ"
WORD = re.compile(f"[{_FIRST}][{_REST}]*")

KEYWORDS = frozenset(static_text("keywords.txt").split())
"""The tokens of Lean and Mathlib that look like names."""


def identifier(name: str) -> str:
    """One component of a name, in guillemets if Lean would read it as anything else."""
    if WORD.fullmatch(name) and name not in KEYWORDS:
        return name
    return "«" + "".join(c if c.isprintable() and c not in "«»" else "_" for c in name) + "»"


def qualified(name: str) -> str:
    return ".".join(identifier(part) for part in name.split(".") if part)


def theorem_name(milestone: Milestone) -> str:
    """In full, and not yet escaped. An id that is no Lean name, such as `my claim 2.1`, is made one."""
    name = milestone.full_lean_name
    parts = name.split(".")
    if not all(map(WORD.fullmatch, parts)):
        joined = re.sub(f"[^{_REST}]+", "_", name).strip("_")
        parts = [joined if WORD.fullmatch(joined) else f"claim_{joined or fingerprint(name)[:6]}"]
    is_chosen = any(ancestor.lean_name for ancestor in milestone.lineage)
    return ".".join(parts if len(parts) > 1 or is_chosen else [CLAIMS, *parts])


def file_stem(name: str, longest: int = 80) -> str:
    """A name that every file system takes, and Lean as part of a module's name."""
    plain = re.sub("[^A-Za-z0-9_]", "", unicodedata.normalize("NFKD", name))[:longest]
    return plain if plain == name else f"{plain}_{fingerprint(name)[:6]}"


def fingerprint(text: str) -> str:
    return digest(text)[:16]


def prose(text: str, indent: str = "", first: str = "") -> str:
    """Wrapped text that neither opens nor closes a comment."""
    words = "".join(c if c.isprintable() else " " for c in text)
    safe = re.sub("(?<=-)(?=/)|(?<=/)(?=-)", " ", " ".join(words.split()))
    return _wrapped(safe, first, indent)


def docstring(text: str) -> str:
    """A NUL stands in for the space before the closing mark, so that no line breaks there."""
    words = " ".join(prose(text).split())
    return words and _wrapped(f"{words}\0-/", "/-- ", "").replace("\0", " ")


def _wrapped(text: str, first: str, indent: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False)
