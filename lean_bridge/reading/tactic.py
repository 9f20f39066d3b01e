"""The one Lean file that gives a project the `lemmalab` tactic."""

import json
import sys
from pathlib import Path

from lemmalab.lean_bridge.checking.gathering import Package
from lemmalab.lean_bridge.project.manifest import read_source
from lemmalab.lean_bridge.reading.workspace import TACTIC_MARK, Workspace, project_of, unquoted
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import write_file

_MODULE = "Lemmalab"


def tactic_text() -> str:
    """It is a `module`, since both kinds of Lean file can import one."""
    exporter = static_text("Export.lean").replace("import Lean\n", "", 1)
    python = json.dumps(sys.executable, ensure_ascii=False)
    parts = [
        f"{TACTIC_MARK}\nmodule\n\npublic meta import Lean\n\npublic meta section",
        f"def Lemmalab.python : String := {python}",
        exporter.strip(),
        static_text("Tactic.lean"),
    ]
    return "\n\n".join(parts)


def add_tactic(folder: Path, library: str | None = None) -> tuple[Path, str]:
    """The file and its module. It goes into a library, so that the lakefile needs no change."""
    root = project_of(folder) if folder.is_dir() else None
    if root is None:
        raise InputError(f"{folder}: it is not a folder of a Lake project")
    libraries = _libraries(root)
    name = library or next(iter(libraries), "")
    if name not in libraries:
        raise InputError(
            f"{root}: its lakefile has no lean_lib {name} (it has: {', '.join(libraries) or 'none'})"
        )
    sources, prefix = libraries[name]
    file = sources.joinpath(*prefix.split("."), f"{_MODULE}.lean")
    if not (read_source(file) or TACTIC_MARK).startswith(TACTIC_MARK):
        raise InputError(f"{file}: lemmalab did not write this file, so it is left as it is")
    write_file(file, tactic_text())
    return file, f"{prefix}.{_MODULE}"


def _libraries(root: Path) -> dict[str, tuple[Path, str]]:
    """For each, the folder of its sources and its first root module."""
    lakefile = Package.read(root, Workspace(root).lean).lakefile
    return {
        library["name"]: (
            Path(root, lakefile.get("srcDir", ""), library.get("srcDir", "")),
            unquoted((library.get("roots") or [library["name"]])[0]),
        )
        for library in lakefile.get("lean_lib", ())
    }
