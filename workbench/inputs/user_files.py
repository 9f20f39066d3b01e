"""Read a user's Python file with the modules beside it, and run that text, here or on another machine."""

import ast
import atexit
import importlib
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmalab.inputs.files import read_text
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import write_file

_MODULE_NUMBERS = count()
_files_run: set[Path] = set()
_added_to_path: list[str] = []
before_running: list[Callable[[], None]] = []
"""Called before a user's file is run. A worker starts to watch what is read only then, as that costs time."""


def texts_of(path: Path) -> dict[str, str]:
    """The file and those that it imports from its folder, by their paths from there."""
    texts: dict[str, str] = {}
    pending, folder = [path], path.parent
    while pending:
        file = pending.pop()
        if (name := file.relative_to(folder).as_posix()) not in texts:
            texts[name] = read_text(file)
            pending += _local_imports(texts[name], file, folder)
    return texts


def _local_imports(text: str, file: Path, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file}, line {getattr(error, 'lineno', None) or 1}: {error.args[0]}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, prefix = getattr(node, "level", 0), getattr(node, "module", None)
            for alias in node.names:
                place = file.parents[level - 1] if level else folder
                for part in f"{prefix}.{alias.name}".split(".") if prefix else alias.name.split("."):
                    place = place / part
                    candidates = place.with_name(f"{part}.py"), place / "__init__.py"
                    yield from (found for found in candidates if found.is_file() and folder in found.parents)


def names_defined(original: Path, texts: Mapping[str, str]) -> dict[str, Any]:
    """Run the file, and return its namespace."""
    path = _folder_with(texts, original.parent) / original.name
    _import_from(path.parent, texts)
    for prepare in before_running:
        prepare()
    module = ModuleType(f"_lemmalab_file_{next(_MODULE_NUMBERS)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # A compiled copy is trusted by size and whole seconds, so a quick edit could be missed.
    sys.dont_write_bytecode, wrote_bytecode = True, sys.dont_write_bytecode
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(texts[path.name], path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        raise InputError(
            f"{original}, line {lines[-1] if lines else 1}: {type(error).__name__}: {error}"
        ) from None
    finally:
        sys.dont_write_bytecode = wrote_bytecode
    return vars(module)


def modules_imported() -> list[ModuleType]:
    """Those beside the users' files that were run."""
    files = set(map(str, _files_run))
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    return [module for module in modules if vars(module).get("__file__") in files]


def _folder_with(texts: Mapping[str, str], folder: Path) -> Path:
    """The file's own folder if it is here and unchanged, and otherwise a copy."""
    if all((folder / name).is_file() and read_text(folder / name) == text for name, text in texts.items()):
        return folder
    copy = Path(tempfile.mkdtemp(prefix="lemmalab-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for name, text in texts.items():
        write_file(copy / name, text)
    return copy


def _import_from(folder: Path, texts: Mapping[str, str]) -> None:
    """Forget what another paper, or this one before an edit, imported under the same names."""
    _files_run.update(folder / name for name in texts)
    for name in texts:
        dotted = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        file = getattr(sys.modules.get(dotted), "__file__", None)
        if file and Path(file).resolve() in _files_run:
            del sys.modules[dotted]
    sys.path[:] = [entry for entry in sys.path if entry not in _added_to_path]
    _added_to_path[:] = [] if str(folder) in sys.path else [str(folder)]
    sys.path += _added_to_path
    importlib.invalidate_caches()
