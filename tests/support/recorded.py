"""Exports of the Lean files in tests/lean_bridge/reading, kept so that the reader's tests need no Lean."""

import json
from functools import cache
from pathlib import Path

from lemmalab.lean_bridge.reading.exporting import Exporter, Unit
from lemmalab.lean_bridge.reading.theorems import read_theorem
from lemmalab.running.cache_root import cache_root

HERE = Path(__file__).parents[1] / "lean_bridge" / "reading"


def record(name):
    """Only the constants that the reader consults are kept."""
    unit = Unit(str(HERE / f"{name}.lean"), (HERE / f"{name}.lean").read_text())
    export = Exporter(cache_root() / "lean", timeout=600).export([unit])[unit]
    theorems, constants = export["theorems"], export["constants"]
    used = set().union(*(read_theorem(theorem, constants, "any").consulted for theorem in theorems))
    entries = [*theorems, *({"key": key, **constants[key]} for key in sorted(used))]
    lines = (json.dumps(entry, ensure_ascii=False, separators=(",", ":")) for entry in entries)
    (HERE / "recorded" / f"{name}.jsonl").write_text("\n".join(lines) + "\n")


@cache
def export_of(name):
    entries = [json.loads(line) for line in (HERE / "recorded" / f"{name}.jsonl").read_text().splitlines()]
    return {e["name"]: e for e in entries if "key" not in e}, {e["key"]: e for e in entries if "key" in e}


@cache
def statements(name):
    theorems, constants = export_of(name)
    return {id: read_theorem(theorem, constants, id) for id, theorem in theorems.items()}
