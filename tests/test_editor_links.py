"""Editors, mypy and the import contracts find the package through the links in .editor."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_links_are_the_package_as_it_is_installed():
    """A new file or folder in workbench/ needs `ln -s ../../workbench/NAME .editor/lemmalab/`."""
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]
    top, *packages = (ROOT / folder for folder in tools["setuptools"]["package-dir"].values())
    installed = {path.name: path for path in (*top.glob("[!.]*"), *packages)}
    [folder] = tools["pyright"]["extraPaths"]
    links = {link.name: link.resolve() for link in (ROOT / folder / "lemmalab").iterdir()}
    assert links | {"__pycache__": None} == installed | {"__pycache__": None}
