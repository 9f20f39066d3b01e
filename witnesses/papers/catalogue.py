"""The witness of each collection in the catalogue. Each is imported when it is first asked for."""

from functools import cache
from importlib import import_module

from lemmalab.witnesses.evaluation.witness import Witness

_PACKAGES = {
    "general": ("multilevel",),
    "convex_a1": ("langevin", "multilevel"),
    "convex_a2": ("langevin", "multilevel"),
    "queue": ("queue",),
    "renyi": ("renyi",),
}


@cache
def witness_of(collection: str) -> Witness:
    return Witness(
        *(
            import_module(f"lemmalab.witnesses.papers.{name}.registry").witness
            for name in _PACKAGES[collection]
        )
    )
