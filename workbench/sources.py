"""Where milestones come from. A source is plain data, so that another process or machine can load it."""

import ast
import atexit
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmalab.claims import Claim
from lemmalab.inputs import located, read_text
from lemmalab.statements.catalogue import COLLECTION_NAMES, collection
from lemmalab.statements.errors import InputError
from lemmalab.statements.files import write_file
from lemmalab.statements.milestone import Collection, Milestone
from lemmalab.witnesses.catalogue import witness_of
from lemmalab.witnesses.witness import Witness


@dataclass(frozen=True)
class CatalogueSource:
    name: str

    def collection(self) -> Collection:
        return collection(self.name)

    def witness(self) -> Witness:
        return witness_of(self.name)


@dataclass(frozen=True)
class ClaimSource:
    """One claim as JSON, so that editing a file's other claims leaves its cached result alone."""

    text: str

    def collection(self) -> Collection:
        return _of_claim(self.text)

    def witness(self) -> Witness:
        return Witness()


@dataclass(frozen=True)
class PythonSource:
    """A user's file, with the text of it and of the modules beside it that it imports."""

    path: str
    files: tuple[tuple[str, str], ...]

    @staticmethod
    def read(path: Path) -> "PythonSource":
        files: dict[str, str] = {}
        pending = [path.resolve()]
        folder = pending[0].parent
        while pending:
            file = pending.pop()
            if (name := file.relative_to(folder).as_posix()) not in files:
                files[name] = read_text(file)
                pending += _local_imports(files[name], file, folder)
        return PythonSource(str(path.resolve()), tuple(sorted(files.items())))

    def collection(self) -> Collection:
        return _loaded(self)[0]

    def witness(self) -> Witness:
        """Its own witnesses, then the catalogue's for the variants that it makes of catalogue milestones."""
        own, witnesses = _loaded(self)
        borrowed = {catalogue_name(milestone.lineage[-1]) for milestone in own.milestones}
        return Witness(*witnesses, *(witness_of(name) for name in COLLECTION_NAMES if name in borrowed))


Source = CatalogueSource | ClaimSource | PythonSource


@lru_cache(maxsize=1)
def _of_claim(text: str) -> Collection:
    return Collection("claims", milestones=[Claim.model_validate_json(text).milestone()])


def catalogue_name(milestone: Milestone) -> str | None:
    """The collection of the catalogue that holds this very milestone, if one does."""
    name = milestone.id.partition(".")[0]
    return name if name in COLLECTION_NAMES and milestone in collection(name).milestones else None


def _local_imports(text: str, file: Path, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file}, line {getattr(error, 'lineno', 1)}: {error.args[0]}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, prefix = getattr(node, "level", 0), getattr(node, "module", None)
            for alias in node.names:
                place = file.parents[level - 1] if level else folder
                for part in f"{prefix}.{alias.name}".split(".") if prefix else alias.name.split("."):
                    place = place / part
                    candidates = place.with_name(f"{part}.py"), place / "__init__.py"
                    yield from (found for found in candidates if found.is_file() and folder in found.parents)


def _folder_of(source: PythonSource) -> Path:
    """The file's own folder if it is here and unchanged, and otherwise a copy, as on another machine."""
    folder = Path(source.path).parent
    if all((folder / name).is_file() and read_text(folder / name) == text for name, text in source.files):
        return folder
    folder = Path(tempfile.mkdtemp(prefix="lemmalab-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, text in source.files:
        write_file(folder / name, text)
    return folder


@cache
def _loaded(source: PythonSource) -> tuple[Collection, list[Witness]]:
    path = _folder_of(source) / Path(source.path).name
    module = ModuleType(f"_lemmalab_file_{len(sys.modules)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))
    # A compiled copy is trusted by size and whole seconds, so a quick edit could be missed.
    sys.dont_write_bytecode, wrote_bytecode = True, sys.dont_write_bytecode
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(dict(source.files)[path.name], path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        raise InputError(
            f"{source.path}, line {lines[-1] if lines else 1}: {type(error).__name__}: {error}"
        ) from None
    finally:
        sys.dont_write_bytecode = wrote_bytecode
    with located(source.path):
        return _collected(path.stem, vars(module)), [
            v for v in vars(module).values() if isinstance(v, Witness)
        ]


def _milestones_in(value: object) -> list[Milestone]:
    if isinstance(value, Collection):
        return list(value.milestones)
    group = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
    )
    return [member for member in group if isinstance(member, Milestone)]


def _collected(name: str, namespace: Mapping[str, Any]) -> Collection:
    """Every milestone of its own that the file names, also inside a list, a dict or a collection."""
    found: dict[str, Milestone] = {}
    for milestone in (member for value in namespace.values() for member in _milestones_in(value)):
        if catalogue_name(milestone) is None and found.setdefault(milestone.id, milestone) is not milestone:
            raise InputError(f"two milestones have the id {milestone.id!r}")
    if not found:
        raise InputError("it defines no Milestone")
    own = [v for v in namespace.values() if isinstance(v, Collection) and v.name not in COLLECTION_NAMES]
    return replace(
        own[0] if len(own) == 1 else Collection(name, milestones=()), milestones=list(found.values())
    )
