"""The tactics that are worth trying on a goal, by its logical form and by what it mentions."""

from collections.abc import Iterator

from lemmalab.lean_bridge.disproof.prover import Goal

_TO_PROVE = {
    "And": ["constructor"],
    "Or": ["left", "right"],
    "Iff": ["refine iff_of_true ?_ ?_", "refine iff_of_false ?_ ?_", "constructor"],
    "let": ["dsimp only"],
}
_TO_REFUTE = {
    "And": ["refine mt And.left ?_", "refine mt And.right ?_"],
    "Or": ["refine not_or.2 ⟨?_, ?_⟩"],
    "Iff": ["refine mt Iff.mp ?_", "refine mt Iff.mpr ?_"],
    "→": ["refine Classical.not_imp.2 ⟨?_, ?_⟩"],
    "Not": ["refine not_not_intro ?_"],
    "Ne": ["refine not_not_intro ?_"],
    "Exists": ["refine not_exists.2 ?_"],
    "let": ["dsimp only"],
}
_EXTENSIONALITY = {
    "Set": "Set.ext_iff",
    "Finset": "Finset.ext_iff",
    "Matrix": "← Matrix.ext_iff",
    "Prod": "Prod.ext_iff",
    "Prop": "eq_iff_iff",
    "∀": "funext_iff",
}
_RELATIONS = ("Eq", "LE.le", "LT.lt", "GE.ge", "GT.gt", "Membership.mem", "Dvd.dvd", "False", "")
_FIELDS = frozenset({"Real", "Rat", "NNReal", "Complex"})
_BRANCHING = frozenset({"ite", "dite"})


def logical_steps(goal: Goal, depth: int, has_mathlib: bool) -> Iterator[str]:
    """`depth` keeps the names that they introduce apart."""
    known = (_TO_REFUTE if goal.is_negated else _TO_PROVE).get(goal.head)
    if known:
        yield from known
    elif goal.head in ("∀", "→"):
        yield from () if goal.is_negated else _introductions(goal, depth, has_mathlib)
    elif goal.head == "Eq" and goal.subject in _EXTENSIONALITY:
        yield f"rw [{_EXTENSIONALITY[goal.subject]}]"
    elif goal.subject == "Set" and goal.head in ("HasSubset.Subset", "LE.le"):
        yield "rw [Set.subset_def]"
    elif goal.head not in (*_RELATIONS, "Exists"):
        yield f"unfold {goal.head}"
        yield from () if goal.is_negated else ["constructor"]
    elif not _BRANCHING.isdisjoint(goal.constants) and not goal.is_closed:
        yield "split_ifs at *" if has_mathlib else "split"


def _introductions(goal: Goal, depth: int, has_mathlib: bool) -> Iterator[str]:
    if goal.head == "→":
        yield f"intro h{depth}"
        return
    x = f"{'n' if goal.subject in ('Nat', 'Int', 'Fin') else 'x'}{depth}"
    if goal.subject in ("Fin", "Bool", "ZMod") and has_mathlib:
        yield f"intro {x}\nfin_cases {x}"
    yield f"intro {x}"
    if goal.subject == "Nat" and not _BRANCHING.isdisjoint(goal.constants):
        # A sequence has a few first terms, and one formula from there on.
        yield f"rintro (_ | _ | _ | _ | {x})"


def finishers(goal: Goal, has_mathlib: bool) -> Iterator[str]:
    """Tactics that count only if they close the goal."""
    is_whole = _FIELDS.isdisjoint(goal.constants)
    if goal.head in ("And", "Or", "Iff", "∀", "→") and not goal.is_negated and goal.is_closed:
        yield "grind"
        return
    if is_whole:
        yield "omega"
    if has_mathlib and not is_whole:
        yield from ("positivity", "linarith", "ring_nf", "fun_prop")
    if goal.has_hypotheses:
        yield "simp_all"
    yield "grind"
    if has_mathlib:
        yield from ("nlinarith", "aesop")
