"""Decide what becomes of the instance binders in a run of ∀s or ∃s.

An instance on a type variable is *folded* into that variable's classes: the search then takes a
model that has the class, with its standard instance.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lemmalab.lean_bridge.reading.exports import Constant, Node

SIGMA_ALGEBRA = "MeasurableSpace"
MEASURE_SPACE = "MeasureTheory.MeasureSpace"
_ON_A_SIGMA_ALGEBRA = ("MeasureTheory.Measure", "ProbabilityTheory.Kernel", "MeasureTheory.Filtration")
CLOSED_TYPES = {"Real": "ℝ", "Nat": "ℕ", "Int": "ℤ", "Rat": "ℚ", "Complex": "ℂ", "NNReal": "ℝ≥0"}
"""The types that can stand in the text of a class, as in `Module ℝ`."""


@dataclass
class Folding:
    """Binders are known by the positions of their nodes."""

    nodes: Sequence[Node]
    constant: Callable[[str], Constant]
    folded: set[int] = field(default_factory=set)
    classes: dict[int, list[tuple[str, tuple[int, ...]]]] = field(default_factory=lambda: defaultdict(list))
    """For each type variable, its classes with their other arguments."""

    def is_standard(self, instance: Node) -> bool:
        _, _, culprit, variables, _, _ = instance
        return culprit is None and self.folded.issuperset(variables)

    def fold(self, binders: Sequence[int]) -> None:
        for binder in binders:
            if self.nodes[binder][4] == "Decidable":
                self.folded.add(binder)
            elif placed := self._placed(binder, binders):
                variable, entry = placed
                self.classes[variable].append(entry)
                self.folded.add(binder)

    def _placed(self, binder: int, run: Sequence[int]) -> tuple[int, tuple[str, tuple[int, ...]]] | None:
        """The type variable that takes this binder as a class, if one does."""
        _, name, sort, brackets, class_name = self.nodes[binder]
        if class_name is None or self.nodes[sort][0] != "app":
            return None
        _, constant, arguments, result = self.nodes[sort]
        if self.constant(constant)["is_own"]:
            # No model is known to have it, so it is searched as a structure is.
            return None
        if self.nodes[result][1] and name not in ("", "_") and brackets != "[]":
            return None
        if not all(self.is_standard(self.nodes[a]) for a in arguments if self.nodes[a][0] == "instance"):
            return None
        kinds = self.constant(constant)["binders"]
        explicit = [a for a, (_, is_explicit) in zip(arguments, kinds, strict=True) if is_explicit]
        if not explicit or explicit[-1] not in run or not all(map(self._is_plain_type, explicit)):
            return None
        *others, variable = explicit
        entry = constant, tuple(others)
        if entry in self.classes[variable] and not self.nodes[result][1]:
            return None
        if constant in (SIGMA_ALGEBRA, MEASURE_SPACE) and binder != self._ambient(variable, run):
            return None
        return variable, entry

    def _is_plain_type(self, index: int) -> bool:
        node = self.nodes[index]
        if node[0] == "var":
            return bool(self.nodes[node[2]] == ["sort", False])
        return node[0] == "app" and node[1] in CLOSED_TYPES and not self.constant(node[1])["is_own"]

    def _ambient(self, space: int, run: Sequence[int]) -> int | None:
        """Of the σ-algebras on a space, the one that its measures live on."""
        candidates = [
            binder
            for binder in run
            if self.nodes[binder][4] in (SIGMA_ALGEBRA, MEASURE_SPACE)
            and self.nodes[self.nodes[binder][2]][2:3] == [[space]]
        ]
        carriers = (node for node in self.nodes if node[0] == "app" and node[1] in _ON_A_SIGMA_ALGEBRA)
        instances = (self.nodes[a] for node in carriers for a in node[2] if self.nodes[a][0] == "instance")
        measured = [binder for instance in instances for binder in instance[3] if binder in candidates]
        bracketed = [binder for binder in candidates if self.nodes[binder][3] == "[]"]
        lone = candidates if len(candidates) == 1 and self.nodes[candidates[0]][3] == "{}" else []
        return next(iter([*measured, *bracketed, *lone]), None)

    def in_order(self, binders: Sequence[int]) -> list[int]:
        """As written, but with each type variable after those that its classes name."""
        ordered: list[int] = []
        reached: set[int] = set()

        def place(binder: int) -> None:
            if binder in binders and binder not in reached:
                reached.add(binder)
                for _, others in self.classes.get(binder, ()):
                    for other in others:
                        place(other)
                ordered.append(binder)

        for binder in binders:
            place(binder)
        return ordered
