"""The tactics that are worth trying on a goal, by its logical form and by what it mentions."""

import re
from collections.abc import Iterator

import sympy

from lemmalab.lean_bridge.disproof.prover import Goal
from lemmalab.lean_bridge.disproof.tables import recipes_for

_EXTENSIONALITY = {
    "Set": "Set.ext_iff",
    "Finset": "Finset.ext_iff",
    "Matrix": "← Matrix.ext_iff",
    "Prod": "Prod.ext_iff",
    "Prop": "eq_iff_iff",
    "∀": "funext_iff",
    "Submodule": "SetLike.ext_iff",
    "Subgroup": "SetLike.ext_iff",
    "AddSubgroup": "SetLike.ext_iff",
    "Ideal": "SetLike.ext_iff",
    "LinearMap": "LinearMap.ext_iff",
    "ContinuousLinearMap": "ContinuousLinearMap.ext_iff",
    "Polynomial": "Polynomial.ext_iff",
    "MeasureTheory.Measure": "MeasureTheory.Measure.ext_iff_singleton",
}
_CONNECTIVES = ("And", "Or", "Iff", "Not", "Ne", "Exists", "∀", "→", "let")
_RELATIONS = ("Eq", "LE.le", "LT.lt", "GE.ge", "GT.gt", "Membership.mem", "Dvd.dvd", "False", "")
_FIELDS = frozenset({"Real", "Rat", "NNReal", "Complex"})
_BRANCHING = frozenset({"ite", "dite"})
_KINKS = frozenset({"abs", "Max.max", "Min.min"})
_LOOKED_UP = frozenset(
    {"Matrix.vecCons", "ite", "Finset.Icc", "Finset.Ico", "Nat.divisors", "Nat.primeFactorsList"}
)
_NUMBERS = ("Nat", "Int", "Rat", "Real", "NNReal", "PNat", "Complex")
_REGULARITIES = (
    *("Continuous", "ContinuousOn", "Differentiable", "DifferentiableAt", "DifferentiableOn", "ContDiff"),
    *("HasDerivAt", "ConvexOn", "ConcaveOn", "MemLp", "Integrable", "Measurable"),
)
_FINITE = ("Fin", "Bool", "ZMod")


def logical_steps(goal: Goal, depth: int, has_mathlib: bool) -> Iterator[str]:
    """`depth` keeps the names that they introduce apart."""
    yield from recipes_for("¬" * goal.is_negated + goal.head)
    if goal.head in ("∀", "→") and not goal.is_negated:
        yield from _introductions(goal, depth, has_mathlib)
    elif goal.head == "Eq" and goal.subject in _EXTENSIONALITY:
        yield f"rw [{_EXTENSIONALITY[goal.subject]}]"
    elif goal.subject == "Set" and goal.head in ("HasSubset.Subset", "LE.le"):
        yield "rw [Set.subset_def]"
    elif goal.head == "LE.le" and _EXTENSIONALITY.get(goal.subject) == "SetLike.ext_iff":
        yield "rw [SetLike.le_def]"
    elif goal.head == "LT.lt" and goal.subject in _EXTENSIONALITY:
        yield "rw [lt_iff_le_and_ne]"
    elif goal.is_negated and goal.fields and goal.head not in _CONNECTIVES:
        yield from (f"refine mt (fun whole => (whole.{field} :)) ?_" for field in goal.fields)
    elif goal.fields and goal.is_class:
        yield f"apply +allowSynthFailures {goal.head}.mk"
    elif (
        goal.head == "Exists"
        and not (goal.is_negated or goal.is_closed)
        and goal.subject in _NUMBERS
        and has_mathlib
    ):
        yield f"by_contra! h{depth}"
    elif goal.head in _RELATIONS and "Real.log" in goal.constants:
        yield from _logarithms_of_powers(goal)
    elif goal.head not in (*_RELATIONS, *_CONNECTIVES):
        yield f"unfold {goal.head}"
        yield from () if goal.is_negated else ["constructor"]


def _logarithms_of_powers(goal: Goal) -> Iterator[str]:
    """No enclosure shows a tie such as log 9 = 2 log 3."""
    for number in dict.fromkeys(re.findall(r"log (\d{1,30})\b", goal.text)):
        if power := sympy.perfect_power(int(number)):
            base, exponent = power
            yield (
                f"have : Real.log {number} = ({exponent} : ℕ) * Real.log {base} := by\n"
                "  rw [← Real.log_pow]\n  norm_num\nrw [this]\nclear this"
            )


def case_splits(goal: Goal, has_mathlib: bool) -> Iterator[str]:
    """For a comparison in variables, once the decision procedures have failed."""
    if goal.is_closed or goal.head not in _RELATIONS:
        return
    if not _BRANCHING.isdisjoint(goal.constants):
        yield "split_ifs at *" if has_mathlib else "split"
    elif not _KINKS.isdisjoint(goal.constants) and has_mathlib:
        yield "simp only [abs_eq_max_neg, _root_.max_def, _root_.min_def] at *\nsplit_ifs at *"
    elif has_mathlib:
        yield from (f"interval_cases {name}" for name, kind in goal.variables if kind in ("Nat", "Int"))


def _introductions(goal: Goal, depth: int, has_mathlib: bool) -> Iterator[str]:
    if goal.head == "→":
        # Either side may settle it alone, and then it stays closed, so that witnesses can be searched for.
        yield from ("rintro -", "refine Not.elim ?_") if goal.is_closed else ()
        yield f"intro h{depth}"
        return
    x = f"{'n' if goal.subject in ('Nat', 'Int', 'Fin') else 'x'}{depth}"
    if goal.subject in _FINITE and has_mathlib:
        yield f"intro {x}\nfin_cases {x}"
    if goal.subject != "Nat":
        yield f"intro {x}"
        return
    # A sequence has a few first terms, and one formula or a recurrence from there on.
    exceptions = [int(number) for number in re.findall(r"= (\d) then", goal.text)]
    cases = f"rintro ({'_ | ' * (max([1, *exceptions]) + 1)}{x})"
    if exceptions and "Finset.range" in goal.constants:
        yield f"{cases} <;> try simp only [Finset.sum_range_succ', Finset.prod_range_succ']"
    yield from (cases, f"intro {x}") if exceptions else (f"intro {x}", cases)
    yield f"intro {x}\ninduction {x}"


def reductions(goal: Goal) -> Iterator[str]:
    """`norm_num` runs none of `simp`'s procedures, which look entries up and compare indices."""
    if not _LOOKED_UP.isdisjoint(goal.constants):
        yield "simp only [↓reduceIte]" + " at *" * goal.has_hypotheses


def guesses(goal: Goal) -> Iterator[str]:
    """Witnesses that are worth a try where the oracle gives none."""
    names = [name for name, kind in goal.variables if kind == goal.subject][-2:]
    is_number = goal.subject in (*_NUMBERS, *_FINITE)
    nearby = [guess for name in names for guess in (f"{name} + 1", f"{name} / 2")] * is_number
    witnesses = [*names, *(("0", "1", *nearby, "2", "-1") if is_number else ("∅", "0", "1", "id"))]
    if (goal.is_negated, goal.head) == (True, "∀"):
        yield from (f"refine not_forall_of_exists_not ⟨{witness}, ?_⟩" for witness in witnesses)
    elif (goal.is_negated, goal.head) == (False, "Exists"):
        yield "refine ⟨?_, ?_⟩"
        yield from (f"refine ⟨{witness}, ?_⟩" for witness in witnesses)


def specialisations(goal: Goal) -> Iterator[str]:
    """The hypotheses about all numbers, at the few that most often show a contradiction."""
    lines = []
    for rule, subject in goal.rules if is_comparison(goal) else ():
        if subject in _NUMBERS:
            names = [name for name, kind in goal.variables if kind == subject][-2:]
            lines += [f"have {rule}_{i} := @{rule} {x}" for i, x in enumerate(["0", "1", "2", *names])]
            lines.append(f"clear {rule}")
    if lines:
        yield "\n".join(lines)


def finishers(goal: Goal, has_mathlib: bool) -> Iterator[str]:
    """Tactics that count only if they close the goal."""
    if goal.head in _CONNECTIVES:
        yield "grind"
    elif is_forked(goal) and not goal.is_closed:
        yield from (*["positivity"] * has_mathlib, "grind")
    elif _FIELDS.isdisjoint(goal.constants) or not has_mathlib:
        yield from ("omega", *(["simp_all"] * goal.has_hypotheses), "grind")
    else:
        yield from ("positivity", "linarith", "ring_nf", "field_simp <;> ring_nf")
        yield from (*(["simp_all"] * goal.has_hypotheses), "grind")


def nonlinear(goal: Goal, squares: list[str]) -> Iterator[str]:
    facts = [f"sq_nonneg ({form})" for form in squares]
    if "Real" in goal.constants:
        facts += [f"Nat.cast_nonneg (α := ℝ) {name}" for name, kind in goal.variables if kind == "Nat"]
    yield "nlinarith" + f" [{', '.join(facts)}]" * bool(facts)


def is_choice(goal: Goal) -> bool:
    """Whether it is closed, and one of several parts will do."""
    heads = (
        ("And", "Iff", "IsLeast", "IsGreatest", "IsLUB", "IsGLB") if goal.is_negated else ("Or", "Iff", "→")
    )
    return goal.is_closed and goal.head in heads


def is_forked(goal: Goal) -> bool:
    """Whether it falls into cases, which are easier one by one."""
    return not {*_BRANCHING, *_KINKS}.isdisjoint(goal.constants)


def is_comparison(goal: Goal) -> bool:
    return goal.head in _RELATIONS


def is_read_off(goal: Goal) -> bool:
    """Whether its proof follows the form of a function, which to simplify first would only cost time."""
    return goal.head.removeprefix("MeasureTheory.") in _REGULARITIES and not (
        goal.is_negated or goal.definitions
    )
