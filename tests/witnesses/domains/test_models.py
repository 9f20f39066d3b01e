from leans import elaborated, needs_mathlib

from lemmalab.witnesses.domains.sorts.discrete.models import SMALL_MODELS


@needs_mathlib
def test_lean_finds_every_class_that_a_model_claims(tmp_path):
    lines = ["import Mathlib"]
    lines += [f"instance : Fact (Nat.Prime {p}) := ⟨by decide⟩" for p in (2, 3, 5, 7)]
    for model in SMALL_MODELS:
        smallest = {name: size for size in sorted(model.sizes, reverse=True) for name in model.classes(size)}
        lines += [
            f"noncomputable example : {name} ({model.pattern.format(size)}) := inferInstance"
            for name, size in sorted(smallest.items())
        ]
    assert elaborated(tmp_path, "\n".join(lines)).problems == []
