"""Wall time and peak memory of `check` on a folder of Lean files, cold and then unchanged.

    python benchmarks/lean_folder.py [--files 500] [--jobs 2] [FOLDER…]

The files of the folders are copied in turn until there are enough. No two copies share a cached result. By
default they are the statements of tests/cases/structured.py, one to a file. It needs Mathlib on LEAN_PATH.
The memory includes the compiled modules that Lean maps from disk, which are most of it.
"""

import argparse
import os
import shlex
import shutil
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import measure

from lemmalab.inputs.targets import resolve
from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.project.skeleton import lean_file
from lemmalab.lean_bridge.reading.workspace import lean_files

SAMPLE = Path(__file__).parents[1] / "tests" / "cases" / "structured.py"


def sample_texts() -> list[str]:
    groups = (Library().units(target.milestone) for target in resolve([SAMPLE]))
    return [lean_file(units, imports=["Mathlib"], proofs={units[-1].full_name: SORRY}) for units in groups]


def note_starts_of_lean(log: Path) -> None:
    """Puts a script before Lean on PATH, which adds a line to the log each time."""
    lean = shlex.quote(shutil.which("lean") or "lean")
    script = log.with_name("lean")
    script.write_text(f'#!/bin/sh\necho "$1" >> {shlex.quote(str(log))}\nexec {lean} "$@"\n')
    script.chmod(0o755)
    os.environ["PATH"] = f"{script.parent}{os.pathsep}{os.environ['PATH']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--jobs", default="2")
    options = parser.parse_args()
    texts = [file.read_text("utf-8") for folder in options.folders for file in lean_files(folder)]
    with TemporaryDirectory() as scratch:
        folder, log = Path(scratch), Path(scratch, "starts")
        (folder / "files").mkdir()
        for place, text in enumerate(islice(cycle(texts or sample_texts()), options.files)):
            (folder / "files" / f"File{place}.lean").write_text(text, "utf-8")
        note_starts_of_lean(log)
        for name in ("cold", "unchanged"):
            log.write_text("")
            usage = measure(["check", "files", "--jobs", options.jobs], folder, folder / "cache")
            starts = len(log.read_text().splitlines())
            print(
                f"{name:<12}{usage.seconds:8.2f} s{usage.megabytes:7.0f} MB   exit {usage.status}"
                f"   Lean was started {starts} time(s)",
                flush=True,
            )


if __name__ == "__main__":
    main()
