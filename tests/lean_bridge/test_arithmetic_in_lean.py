"""Lean reads a printed term as the tree that it came from. Without Mathlib, ℝ is Lean's rationals."""

import random
from fractions import Fraction
from textwrap import indent

from leans import RATIONALS, elaborated, needs_lean, needs_mathlib

from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.line_breaks import render
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.logic import And, If, Not, Or
from lemmalab.statements.core.sorts import INT, NAT, PROP, REAL
from lemmalab.statements.core.terms import ATOM, Num, Var
from lemmalab.statements.mathlib import functions as fn
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.quantity import Quantity

POINT = {Var("x"): Fraction(-7, 3), Var("y"): 0, Var("n", NAT): 5, Var("m", NAT): 2, Var("k", INT): -3}
NUMERALS = [Num(value, NAT) for value in (0, 1, 2, 3, 7, 10**40 + 1)]
NUMERALS += [Num(Fraction(text), REAL) for text in ("0.5", "2", "1e-30")]


def number(rng, depth, more=()):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*POINT, *POINT, *NUMERALS])
    a, b = number(rng, depth - 1, more), number(rng, depth - 1, more)
    if more and rng.random() < 0.5:
        return rng.choice(more)(a, b)
    n, m, k = list(POINT)[2:]
    wholes = {a.sort, b.sort} <= {NAT, INT}
    return rng.choice(
        [
            lambda: a + b,
            lambda: a - b,
            lambda: a - b,
            lambda: a * b,
            lambda: a / b,
            lambda: a // b if wholes else -a,
            lambda: a % b if wholes else ar.inverse(a),
            lambda: ar.operate(ar.DIVIDE, a, b),
            lambda: -a,
            lambda: a ** rng.choice([0, 2, m, m - n, n - 3, k, -1, -m]),
            lambda: ar.cast(a, INT if a.sort == NAT and rng.random() < 0.5 else REAL),
            lambda: rng.choice([ar.Min, ar.Max])(a, b),
            lambda: If(proposition(rng, depth - 1), a, b),
        ]
    )()


def proposition(rng, depth):
    comparison = ar.operate(rng.choice(ar.COMPARISONS), number(rng, depth), number(rng, depth))
    if rng.random() < 0.7:
        return comparison
    return rng.choice([And, Or])(Not(comparison), proposition(rng, depth // 2))


def printed(term):
    return render(Printer(Context("", [term], None)).doc(term, ATOM), 2)


def command(term):
    return f"#eval IO.println <| {'decide' if term.sort == PROP else 'id'}\n{printed(term)}"


@needs_lean
def test_lean_gives_random_terms_the_values_that_the_evaluator_gives(tmp_path):
    rng = random.Random(0)
    terms = [rng.choice([number, number, proposition])(rng, rng.randint(1, 3)) for _ in range(300)]
    point = "".join(f"def {variable} : {variable.sort} := {value}\n" for variable, value in POINT.items())
    compiled = elaborated(tmp_path, RATIONALS + point, "\n".join(map(command, terms)))
    assert not compiled.problems
    scope = Scope(Witness(), Effort()).binding({v.name: Quantity.of(value) for v, value in POINT.items()})
    for term, answer in zip(terms, compiled.answers, strict=True):
        if term.sort == PROP:
            assert str(scope.truth(term).holds).lower() == answer.text.strip(), command(term)
        else:
            assert scope.value(term).fraction == Fraction(answer.text), command(term)


INDEX = Var("i", NAT)
OF_MATHLIB = [
    lambda a, b: abs(a),
    lambda a, b: a**b,
    lambda a, b: fn.sqrt(a),
    lambda a, b: fn.logb(a, b),
    lambda a, b: fn.floor(a),
    lambda a, b: fn.nat_ceiling(a),
    lambda a, b: fn.Sum(a + INDEX, (INDEX, 1, b if b.sort == NAT else 9)),
    lambda a, b: fn.Product(a / INDEX, (INDEX, 0, 3)),
]
FUNCTIONS = {
    **{
        name: f"@H{kind}.h{kind} S S S _"
        for name, kind in [("add", "Add"), ("subtract", "Sub"), ("multiply", "Mul")]
    },
    **dict.fromkeys(["divide", "quotient"], "@HDiv.hDiv S S S _"),
    "remainder": "@HMod.hMod S S S _",
    "negate": "Neg.neg",
    "inverse": "Inv.inv",
    "power": "HPow.hPow",
    "le": "LE.le",
    "lt": "LT.lt",
    "ge": "GE.ge",
    "gt": "GT.gt",
    "eq": "Eq",
    "ne": "Ne",
    "if": "ite",
    "and": "And",
    "or": "Or",
    "not": "Not",
    "floor": "Int.floor",
    "nat_ceiling": "Nat.ceil",
}


def spelled_out(term):
    """With no notation and a type on every node, which leaves Lean nothing to decide."""
    if not term.children:
        return f"({term} : {term.sort})"
    if term.is_a(ar.CAST):
        cast = "Nat.cast" if term.children[0].sort == NAT else "Int.cast"
        return f"({cast} {spelled_out(term.children[0])} : {term.sort})"
    if term.is_a(fn.SUM, fn.PRODUCT):
        body, low, high = map(spelled_out, (term.children[0].body, *term.children[1:]))
        operator = "Finset.sum" if term.is_a(fn.SUM) else "Finset.prod"
        return f"({operator} (Finset.Icc {low} {high}) (fun i : ℕ => {body}))"
    function = FUNCTIONS.get(term.head.name, term.head.name).replace(" S", f" {term.sort}")
    return f"({function} {' '.join(map(spelled_out, term.children))} : {term.sort})"


@needs_mathlib
def test_mathlib_reads_random_terms_with_every_cast_where_the_tree_has_it(tmp_path):
    rng = random.Random(1)
    terms = [number(rng, rng.randint(1, 3), OF_MATHLIB) for _ in range(200)]
    header = "import Mathlib.Analysis.SpecialFunctions.Log.Base\nvariable (x y : ℝ) (n m : ℕ) (k : ℤ)\n"
    # The `let` keeps one side from learning its type from the other.
    examples = [
        f"example : (let a :=\n{indent(printed(term), ' ' * 16)}; a) = {spelled_out(term)} :="
        " by with_reducible rfl\n"
        for term in terms
    ]
    assert not elaborated(tmp_path, header + "".join(examples)).problems
