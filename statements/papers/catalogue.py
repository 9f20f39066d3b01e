"""The collections that come with lemmalab. Each is built when it is first asked for."""

from importlib import import_module

from lemmalab.statements.claims.milestone import Collection

COLLECTION_NAMES = ("general", "convex_a1", "convex_a2", "queue", "renyi")


def collection(name: str) -> Collection:
    found: Collection = import_module(f"lemmalab.statements.papers.{name}.collection").COLLECTION
    return found
