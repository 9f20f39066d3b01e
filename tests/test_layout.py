"""The limits that keep the code easy to find one's way in."""

import ast
import tomllib
from collections import Counter
from pathlib import Path

import networkx

ROOT = Path(__file__).parents[1]
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
MODULES = {
    ".".join([package, *file.relative_to(ROOT / folder).with_suffix("").parts]): file
    for package, folder in FOLDERS.items()
    for file in (ROOT / folder).rglob("*.py")
}
METHODS_OF_TERMS = {
    ("lemmalab.statements.core.terms", f"lemmalab.statements.{module}")
    for module in ("core.arithmetic", "syntax.text")
}
"""A term's operators and its text are written in terms, so its methods can only import them when called."""


def imports_in(statements):
    """Also those inside functions, but not those that only a type checker follows."""
    for node in statements:
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{name.name}" for name in node.names))
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)
        elif not (isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"):
            for part in ("body", "orelse", "handlers", "finalbody"):
                yield from imports_in(getattr(node, part, ()))


def test_no_circle_of_imports_has_more_than_three_files():
    graph = networkx.DiGraph(
        (module, imported)
        for module, file in MODULES.items()
        for imported in imports_in(ast.parse(file.read_bytes()).body)
        if imported in MODULES and (module, imported) not in METHODS_OF_TERMS
    )
    assert len(graph) > 100
    assert [
        sorted(circle) for circle in networkx.strongly_connected_components(graph) if len(circle) > 3
    ] == []


def test_no_folder_has_more_than_twenty_files():
    counts = Counter(file.parent for file in [*MODULES.values(), *(ROOT / "tests").rglob("*.py")])
    assert {folder: count for folder, count in counts.items() if count > 20} == {}


def test_every_source_folder_is_a_package_so_that_the_import_contracts_see_it():
    holding = {file.parent for file in MODULES.values()}
    assert [folder for folder in holding if not (folder / "__init__.py").exists()] == []
