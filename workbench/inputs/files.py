"""Read the JSON and TOML files that users bring, keeping their numbers exact."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from fractions import Fraction
from pathlib import Path
from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.syntax.tokens import plain_name

MAX_FILE_BYTES = 20_000_000
_MAX_EXPONENT = 4000
_HINTS = (
    ("^\\s*```", "remove the Markdown fence"),
    (r"^\s*(//|/\*)", "comments are not allowed in JSON, and start with # in TOML"),
    ("[“”‘’„]", 'use straight quotes (") in place of curly ones'),
    (r"[\u00a0\u202f\u200b]", "this line has a no-break or invisible space: retype it"),
    (
        r'^\s*[^"\s=]*[^\x00-\x7f][^"=]*=',
        'a key with Greek letters or subscripts needs quotes, as in "α" = 1',
    ),
    (r'[=:]\s*[^"]*[/^*−√(]', 'a fraction or formula needs quotes, as in "1/10"'),
    (r"[=:]\s*-?\d+,\d+\s*,?\s*$", "a decimal takes a point, not a comma"),
    (r"[=:\[,]\s*-?\.\d", "a decimal needs a digit before its point"),
)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the file, or the part of it, in front of any message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_text(path: Path) -> str:
    with located(path):
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"a file may have at most {MAX_FILE_BYTES // 10**6} MB")
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise InputError("it is not UTF-8 text: save it as UTF-8") from None
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}") from None


def read_file(path: Path | str) -> Any:
    """Decimals become fractions. In place of a path, the text of a JSON object is taken too."""
    if _is_inline(path):
        with located("the JSON given"):
            # Windows shells cannot pass double quotes on, so single ones may stand for all of them.
            text = str(path) if '"' in str(path) else str(path).replace("'", '"')
            return _parsed(text, ".json")
    text = read_text(Path(path))
    with located(path):
        return _parsed(text, Path(path).suffix.lower())


def read_table(path: Path | str) -> dict[str, Any]:
    """An instance or a model: one table of keys."""
    contents = read_file(path)
    if not isinstance(contents, dict):
        raise InputError(f"{path}: expected a table of keys and values, not a {type(contents).__name__}")
    return contents


@contextmanager
def table_of(given: Mapping[str, Any] | Path | str) -> Iterator[Mapping[str, Any]]:
    """The keys of an instance or a model, however given. Messages from the block name its file."""
    table = _table(list(given.items())) if isinstance(given, Mapping) else read_table(given)
    with nullcontext() if isinstance(given, Mapping) or _is_inline(given) else located(given):
        yield table


def _is_inline(path: Path | str) -> bool:
    return str(path).lstrip().startswith("{")


def _parsed(text: str, suffix: str) -> Any:
    try:
        if suffix == ".json":
            return json.loads(text, parse_float=_exact, parse_constant=_exact, object_pairs_hook=_table)
        if suffix == ".toml":
            return _table(list(tomllib.loads(text, parse_float=_exact).items()))
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"not valid {suffix[1:].upper()}: {error}{_hint(text, str(error))}") from None
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"a number may have at most {_MAX_EXPONENT} digits") from None
    raise InputError("the name must end in .json or .toml, which says how to read it")


def _hint(text: str, message: str) -> str:
    if not text.strip():
        return ": the file is empty"
    if message.startswith("Expecting") and re.search(r",\s*[}\]]", text):
        return ": remove the comma before the closing bracket"
    place, lines = re.search(r"line (\d+)", message), text.split("\n")
    line = lines[int(place[1]) - 1] if place else lines[-1]
    return next((f": {hint}" for pattern, hint in _HINTS if re.search(pattern, line)), "")


def _exact(text: str) -> Fraction:
    digits, _, exponent = text.lower().replace("_", "").partition("e")
    if not digits[-1].isdigit():
        raise InputError(f"{text} is not a real number")
    if abs(int(exponent or 0)) > _MAX_EXPONENT:
        raise InputError(f"{text}: a number may have at most {_MAX_EXPONENT} digits")
    return Fraction(text)


def _table(pairs: list[tuple[str, Any]]) -> Mapping[str, Any]:
    """Keys get their plain spelling, so that α is alpha and x₀ is x0."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        if plain_name(key) in table:
            raise InputError(f"the key {key!r} is given twice")
        table[plain_name(key)] = value
    return table
