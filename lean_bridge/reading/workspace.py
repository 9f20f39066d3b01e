"""Where Lean files live: in a Lake project, or loose."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lemmalab.lean_bridge.checking.runner import TIMEOUT, Lean, find_lean
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest

TACTIC_MARK = "-- Written by `lemmalab tactic`. Run that again after an upgrade."
_LAKEFILES = ("lakefile.toml", "lakefile.lean")
_SETTINGS = (*_LAKEFILES, "lake-manifest.json", "lean-toolchain")
_BUILT = ".lake/build/lib/lean"


def lean_files(folder: Path) -> Iterator[Path]:
    """In order, without hidden folders, lakefiles, or projects that lemmalab wrote inside it."""
    for place, folders, files in os.walk(folder):
        folders[:] = sorted(
            f for f in folders if f[0] != "." and not Path(place, f, "lemmalab.json").exists()
        )
        names = (name for name in sorted(files) if name.endswith(".lean") and name[0] != ".")
        yield from (Path(place, name) for name in names if name not in _LAKEFILES)


def stamp(path: Path | str) -> str:
    """It changes when the file does."""
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _anchored(path: Path) -> Path:
    """Absolute. A file that is a link stays where the link is, as it does for Lake."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def project_of(path: Path) -> Path | None:
    """The nearest folder with a lakefile, at or above the path."""
    path = _anchored(path)
    return next((f for f in (path, *path.parents) if any((f / name).is_file() for name in _LAKEFILES)), None)


def unquoted(text: str) -> str:
    """Lean writes a part of a name that is no identifier as «Two Words»."""
    return text.replace("«", "").replace("»", "")


class Build(NamedTuple):
    """What Lake says of the compiled modules. One that it cannot judge is in neither set."""

    current: frozenset[str] = frozenset()
    outdated: frozenset[str] = frozenset()
    """Those that have changed since they were built, in this project or in one that it requires."""


@dataclass(frozen=True)
class Workspace:
    root: Path | None
    """None for loose files, which get the Lean on PATH and the modules on LEAN_PATH."""

    @cached_property
    def lean(self) -> Lean:
        return find_lean(self.root or Path(os.devnull))

    @cached_property
    def fingerprint(self) -> str:
        """Of all that chooses a Lean and its search path, found without starting one."""
        program = shutil.which("lean") or ""
        elan = Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan", "settings.toml")
        here = self.root or Path.cwd()
        pins = (folder / "lean-toolchain" for folder in (here, *here.parents))
        files = [*(here / name for name in _SETTINGS if self.root), *pins, elan]
        path = [
            str(Path(root).resolve()) for root in os.environ.get("LEAN_PATH", "").split(os.pathsep) if root
        ]
        chosen = [str(self.root), program, stamp(program), os.environ.get("ELAN_TOOLCHAIN", ""), *path]
        return digest(*chosen, *(file.read_bytes() for file in files if file.is_file()))

    def module_of(self, file: Path) -> tuple[str, ...]:
        """A library's sources may stand in a folder of their own, which its modules' names leave out."""
        if self.root is None:
            return (file.stem,)
        parts = _anchored(file).relative_to(self.root).with_suffix("").parts
        endings = (parts[start:] for start in range(len(parts)))
        return next((ending for ending in endings if self._is_built(ending)), parts)

    def compiled_file(self, module: tuple[str, ...]) -> Path:
        return Path(self.root or "", _BUILT, "/".join(module) + ".olean")

    def _is_built(self, module: tuple[str, ...]) -> bool:
        return self.root is not None and self.compiled_file(module).exists()

    @cached_property
    def built(self) -> dict[str, Path]:
        """The sources of the project's compiled modules. A name that two files could have is left out."""
        found: dict[str, list[Path]] = {}
        for file in lean_files(self.root) if self.root else ():
            if self._is_built(module := self.module_of(file)):
                found.setdefault(".".join(module), []).append(file)
        return {name: files[0] for name, files in found.items() if len(files) == 1}

    @cached_property
    def build(self) -> Build:
        """Lake passes over the importers of a module that has changed. Their imports give them away."""
        asked = set(self.built)
        while asked:
            targets = ("+" + ".".join(f"«{part}»" for part in self.module_of(self.built[n])) for n in asked)
            if (run := self._lake("build", "--no-build", *sorted(targets))) is None:
                break
            said = unquoted(run.stdout + run.stderr)
            # A module keeps its compiled files when it is taken out of its library.
            if strays := asked.intersection(
                re.findall(r"^error: unknown module `(.+)`$", said, re.MULTILINE)
            ):
                asked -= strays
                continue
            failures = said.partition("logged failures:")[2]
            outdated = frozenset(re.findall(r"^- (.+)$", failures, re.MULTILINE))
            is_complete = run.returncode == 0 or (outdated and outdated <= asked)
            return Build(frozenset(asked - outdated if is_complete else ()), outdated)
        return Build()

    def is_current(self, file: Path) -> bool:
        """Whether Lake has compiled this very text, so that it need not be elaborated again."""
        name = ".".join(self.module_of(file))
        return self.built.get(name) == _anchored(file) and name in self.build.current

    def options_for(self, files: list[Path]) -> dict[str, object]:
        """Lean's options for the files of one library. Lake gives them only where the imports are built."""
        for file in files[:3]:
            run = self._lake("setup-file", "--no-build", str(_anchored(file)))
            if run is not None and run.returncode == 0:
                return dict(json.loads(run.stdout)["options"])
        return {}

    def _lake(self, *arguments: str) -> subprocess.CompletedProcess[str] | None:
        """None unless the project has been set up, since Lake would then fetch its dependencies."""
        if self.lean.folder is None:
            return None
        try:
            return subprocess.run(
                ["lake", *arguments],
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"`lake {arguments[0]}` gave no answer in {TIMEOUT} s") from None
