from leans import elaborated, needs_mathlib

from lemmalab.witnesses.domains.models import MODELS
from lemmalab.witnesses.grounding.meanings import import_all


@needs_mathlib
def test_lean_finds_every_class_that_a_model_claims(tmp_path):
    import_all("lemmalab.witnesses.domains.sorts")
    lines = ["import Mathlib", "open MeasureTheory"]
    lines += [f"instance : Fact (Nat.Prime {p}) := ⟨by decide⟩" for p in (2, 3, 5, 7)]
    for model in MODELS:
        smallest = {name: size for size in sorted(model.sizes, reverse=True) for name in model.classes(size)}
        lines += [
            f"noncomputable example : {name} ({model.pattern.format(size)}) := inferInstance"
            for name, size in sorted(smallest.items())
            if model.only_for
        ]
    assert elaborated(tmp_path, "\n".join(lines)).problems == []
