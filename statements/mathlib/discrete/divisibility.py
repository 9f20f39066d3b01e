"""Divisibility, parity and primes, in any monoid or ring that has them."""

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import forall, lam
from lemmalab.statements.core.sorts import ENAT, INT, NAT, PROP, A, B, Finset, Fn, Subtype
from lemmalab.statements.core.terms import Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation

_a, _b, _c = Var("a", A), Var("b", A), Var("c", A)
_m, _n, _k = Var("m", NAT), Var("n", NAT), Var("k", NAT)
_rings, _primes = From("RingTheory.Int.Basic"), From("Data.Nat.Prime.Basic")


def _is(words: str, name: str = "a") -> Notation:
    return relation(rf"#{{{name}:51}} \text{{ is {words}}}")


divides = _rings(
    "Dvd.dvd", [_a, _b], PROP, relation(r"#{a:51} \mid #{b:51}"), lean=relation("#{a:51} ∣ #{b:51}")
)
Even, Odd, IsSquare = (
    From("Algebra.Ring.Parity")(name, [_a], PROP, _is(words))
    for name, words in (("Even", "even"), ("Odd", "odd"), ("IsSquare", "a square"))
)
IsUnit = From("Algebra.Group.Units.Defs")("IsUnit", [_a], PROP, _is("a unit"))
PrimeElement = _rings("Prime", [_a], PROP, _is("prime"))
Irreducible = _rings("Irreducible", [_a], PROP, _is("irreducible"))
Squarefree = From("Data.Nat.Squarefree")("Squarefree", [_a], PROP, _is("squarefree"))
IsPrimePow = From("Algebra.IsPrimePow")("IsPrimePow", [_a], PROP, _is("a prime power"))
IsCoprime = _rings("IsCoprime", [_a, _b], PROP, relation(r"(#a, #b) = (1)"))
IsRelPrime = _rings.defined("IsRelPrime", [_a, _b], forall(_c, divides(_c, _a), divides(_c, _b), IsUnit(_c)))
Associated = _rings("Associated", [_a, _b], PROP, relation(r"#{a:51} \sim #{b:51}"))
Prime = _primes("Nat.Prime", [_n], PROP, _is("prime", "n"))

_GCD, _LCM = r"\gcd\left(#m, #n\right)", r"\operatorname{lcm}\left(#m, #n\right)"
nat_gcd, lcm = _primes("Nat.gcd", [_m, _n], NAT, _GCD), _primes("Nat.lcm", [_m, _n], NAT, _LCM)
int_lcm = _rings("Int.lcm", [Var("m", INT), Var("n", INT)], NAT, _LCM)
monoid_gcd, monoid_lcm = (
    _rings(
        f"GCDMonoid.{name}",
        [Var("m", A), Var("n", A)],
        A,
        latex,
        reads=[f"{c}.{name} #m #n" for c in ("GCDMonoid", "PNat")],
    )
    for name, latex in (("gcd", _GCD), ("lcm", _LCM))
)
gcd_over, lcm_over = (
    From("Algebra.GCDMonoid.Finset")(f"Finset.{name}", [Var("s", Finset(A)), Var("f", Fn(A, B))], B)
    for name in ("gcd", "lcm")
)
Coprime = _primes.defined("Nat.Coprime", [_m, _n], Eq(nat_gcd(_m, _n), 1), relation(_GCD + " = 1"))
gcd_a, gcd_b = (From("Data.Int.GCD")(f"Nat.gcd{side}", [_m, _n], INT) for side in "AB")

_CONGRUENT = relation(r"#{a:51} \equiv #{b:51} \pmod{#n}")
ModEq, IntModEq = (
    From(f"Data.{space}.ModEq")(
        f"{space}.ModEq",
        [Var(name, sort) for name in "nab"],
        PROP,
        _CONGRUENT,
        lean=Notation(f"(#a ≡ #b [{word} #{{n:0}}])", 1024),
    )
    for space, sort, word in (("Nat", NAT, "MOD"), ("Int", INT, "ZMOD"))
)

_counts = From("RingTheory.Multiplicity")
extended_multiplicity = _counts("emultiplicity", [_a, _b], ENAT)
multiplicity = _counts("multiplicity", [_a, _b], NAT)
FiniteMultiplicity = _counts("FiniteMultiplicity", [_a, _b], PROP)
Primes = _primes.defined("Nat.Primes", [], Subtype(lam(_n, Prime(_n))))
