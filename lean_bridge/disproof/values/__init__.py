"""The values of an instance as Lean terms. Each module holds the writers of some sorts."""

from lemmalab.lean_bridge.disproof.values import collections, functions, groups, linear, measures, numbers

__all__ = ["collections", "functions", "groups", "linear", "measures", "numbers"]
