"""Have Lean compare theorems of Mathlib with what they print as after being read."""

from bisect import bisect
from dataclasses import replace

from lemmalab.lean_bridge.checking.runner import Source, find_lean
from lemmalab.lean_bridge.printing.library import Library
from lemmalab.lean_bridge.project.skeleton import lean_file

PROOF = """ := by
  intros
  first
  | (apply @_root_.{0} <;> first | assumption | infer_instance | exact Fintype.ofFinite _)
  | (classical apply @_root_.{0} <;> first | assumption | infer_instance)
  | (classical convert _root_.{0} .. using 0 <;> first | assumption | infer_instance)"""


def misprinted(milestones, folder):
    """For each whose original does not prove its printed form, that form and Lean's message."""
    texts, starts, line = [], [], 3
    for place, milestone in enumerate(milestones):
        library, renamed = Library(f"Printed{place}"), replace(milestone, lean_name="again", summary="")
        proofs = {library.theorem(renamed).full_name: PROOF.format(milestone.lean_name)}
        body = lean_file(library.units(renamed), imports=[], proofs=proofs, documented=False)
        texts.append(f"section\n{body}\nend\n")
        starts.append(line)
        line += texts[-1].count("\n")
    source = Source("Printed", "import Mathlib\nset_option maxErrors 10000\n" + "".join(texts))
    faults = {}
    for problem in find_lean(folder, timeout=900).compile({"Printed": source}, folder)["Printed"].problems:
        place = bisect(starts, int(problem.split(":")[1])) - 1
        faults.setdefault(milestones[place].id, (texts[place], problem))
    return faults
