"""A user's paper whose evaluators can be made to misbehave."""

PAPER = """
import os, time
from pathlib import Path
from lemmalab import REAL, Milestone, Notion, Var, Witness, assume
from numerics import twice

print("loading")
x, witness, milestones = Var("x"), Witness(), []

def lemma(name, evaluator):
    notion = Notion(name, [x], REAL)
    milestones.append(Milestone(name, given=[x, assume("x_pos", 0 < x)], conclusion=notion(x) <= 3 * x))
    witness.value(notion(x))(evaluator)
    witness.family(name, draws=12)(lambda draw: draw.admissible(x, 0.1, 10))

def counted(x):
    print("evaluating")
    with open(os.environ["CALLS"], "a") as calls:
        calls.write(".")
    return twice(x)

"""


def write_paper(folder, lemmas, factor=2):
    (folder / "numerics.py").write_text(f"def twice(x):\n    return {factor} * x\n")
    (folder / "paper.py").write_text(PAPER + lemmas)
    return folder / "paper.py"
