"""Find the user's modules that a file imports, each with the options that its lakefile gives it."""

import shutil
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from lemmalab.lean_bridge.checking.runner import Lean, Source, output_of
from lemmalab.lean_bridge.project.configuration import lakefile_in
from lemmalab.lean_bridge.project.layouts import path_of
from lemmalab.lean_bridge.project.manifest import read_source
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import write_file


@dataclass(frozen=True)
class Package:
    """A folder of modules. `lakefile` is as in TOML: with none, Lean's defaults hold."""

    folder: Path
    lakefile: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path, lean: Lean) -> Self:
        lakefile = lakefile_in(folder)
        if lakefile is None:
            return cls(folder)
        text = read_source(lakefile) if lakefile.suffix == ".toml" else _as_toml(lakefile, lean)
        try:
            return cls(folder, tomllib.loads(text or ""))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{lakefile}: {error}") from None

    def file_of(self, module: str) -> Path | None:
        folders = [*map(self._folder_of, self.lakefile.get("lean_lib", ())), self._folder_of({}), self.folder]
        return next(filter(Path.is_file, (folder / path_of(module) for folder in folders)), None)

    def source(self, file: Path, text: str) -> Source:
        """As in Lake, a library's options override the package's, and the last library of a file counts."""
        libraries = [library for library in self.lakefile.get("lean_lib", ()) if self._holds(library, file)]
        options = dict(pair for table in (self.lakefile, *libraries[-1:]) for pair in _options(table))
        return Source(str(file), text, options=tuple(options.items()))

    def _folder_of(self, library: Mapping[str, Any]) -> Path:
        return Path(self.folder, self.lakefile.get("srcDir", ""), library.get("srcDir", ""))

    def _holds(self, library: Mapping[str, Any], file: Path) -> bool:
        globs = library.get("globs", [])
        names = [
            *library.get("roots", [library.get("name", "")]),
            *([globs] if isinstance(globs, str) else globs),
        ]
        roots = [self._folder_of(library).resolve() / path_of(name.rstrip(".+*")) for name in names]
        return any(file.resolve().with_suffix("").is_relative_to(root.with_suffix("")) for root in roots)


def package_of(file: Path, lean: Lean) -> Package | None:
    """That of the nearest lakefile above it."""
    folder = next(filter(lakefile_in, file.resolve().parents), None)
    return Package.read(folder, lean) if folder else None


def gathered(sources: Mapping[str, Source], places: Sequence[Package]) -> dict[str, Source]:
    """The sources, and every module in one of the `places` that they import."""
    found, pending = dict(sources), list(sources.values())
    while pending:
        for module in pending.pop().imports:
            if module in found or module.partition(".")[0] == "Mathlib":
                continue
            for place in places:
                if file := place.file_of(module):
                    found[module] = place.source(file, read_source(file) or "")
                    pending.append(found[module])
                    break
    return found


def _as_toml(lakefile: Path, lean: Lean) -> str | None:
    """Lake translates a copy, so that it leaves nothing in the project."""
    lake = shutil.which("lake", path=Path(lean.program).resolve().parent) or "lake"
    with TemporaryDirectory() as scratch:
        write_file(Path(scratch, lakefile.name), read_source(lakefile) or "")
        translation = Path(scratch, "translated.toml")
        output_of(
            [lake, "--dir", scratch, "translate-config", "toml", str(translation)], lean.folder, lean.timeout
        )
        return read_source(translation)


def _options(table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    options = table.get("leanOptions", {})
    yield from _flattened({o["name"]: o["value"] for o in options} if isinstance(options, list) else options)
    arguments = iter([*table.get("weakLeanArgs", ()), *table.get("moreLeanArgs", ())])
    for argument in arguments:
        if argument.startswith("-D"):
            name, _, value = (argument[2:] or next(arguments, "")).partition("=")
            yield name.strip(), value


def _flattened(options: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """TOML reads `pp.unicode.fun = true` as tables within tables."""
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, str(value).lower() if isinstance(value, bool) else str(value)
