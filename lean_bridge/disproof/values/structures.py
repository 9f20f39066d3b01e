"""Models that are `Fin n` with a structure which Mathlib does not give it, such as another topology."""

import re

from lemmalab.lean_bridge.disproof.values.writing import Unwritable

_MODEL = re.compile(r"(Fin (\d+)) with (?:the )?(\S+) (.*)")
_FOUND_BY_LEAN = ("Fintype", "Finite", "Countable", "DecidableEq", "Inhabited", "Nonempty", "LinearOrder")
_FROM_DISTANCE = ("MetricSpace", "PseudoMetricSpace", "EMetricSpace", "PseudoEMetricSpace", "Dist")


def plain_type(model: str) -> str:
    return found[1] if (found := _MODEL.fullmatch(model)) else model


def instance_of(class_name: str, model: str) -> str:
    """A class that says something of the structure is left to be proved."""
    found = _MODEL.fullmatch(model)
    if found is None or class_name in _FOUND_BY_LEAN:
        return "inferInstance"
    points, size, kind, rest = found.groups()
    if kind == "basis":
        basis = f"(Disproof.topology [{rest.replace('] [', '], [')}])"
        return basis if class_name == "TopologicalSpace" else "?_"
    if kind == "distance":
        return _from_distance(class_name, f"(Disproof.spaced {size})")
    if kind == "table":
        return _from_table(class_name, points, "![!" + rest.replace("] [", "], ![") + "]")
    if rest == "and #1 glued":
        return "(Disproof.cells fun i => i.val - 1)" if class_name == "MeasurableSpace" else "?_"
    raise Unwritable(f"the type {model} has no Lean term here")


def _from_distance(class_name: str, space: str) -> str:
    if class_name == "TopologicalSpace":
        return f"{space}.toUniformSpace.toTopologicalSpace"
    if class_name == "MetricSpace":
        return space
    return f"(letI := {space}; inferInstance)" if class_name in (*_FROM_DISTANCE, "UniformSpace") else "?_"


def _from_table(class_name: str, points: str, table: str) -> str:
    product = f"letI : Mul ({points}) := ⟨{table}⟩"
    texts = {
        "Mul": f"⟨{table}⟩",
        "Semigroup": f"({product}; ⟨by decide⟩)",
        "CommMagma": f"({product}; ⟨by decide⟩)",
        "CommSemigroup": f"({product}; letI : Semigroup ({points}) := ⟨by decide⟩; ⟨by decide⟩)",
    }
    return texts.get(class_name, "?_")
