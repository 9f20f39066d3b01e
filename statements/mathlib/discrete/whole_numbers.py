"""The functions of whole numbers and of fractions."""

from lemmalab.statements.core.arithmetic import CAST, cast
from lemmalab.statements.core.logic import If
from lemmalab.statements.core.sorts import (
    BOOL,
    INT,
    NAT,
    PNAT,
    PROP,
    RAT,
    REAL,
    A,
    Finset,
    Fn,
    ListOf,
    Pair,
    ZMod,
)
from lemmalab.statements.core.terms import ATOM, App, Notation, Var
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.finsets import BY_HYPOTHESIS

_n, _k, _b, _p = Var("n", NAT), Var("k", NAT), Var("b", NAT), Var("p", NAT)
_z, _w, _q, _x, _test = Var("z", INT), Var("w", INT), Var("q", RAT), Var("x", A), Var("p", Fn(NAT, PROP))
_basic, _factors, _divisors = (
    From("Data.Nat.Log"),
    From("Data.Nat.Factorization.Basic"),
    From("NumberTheory.Divisors"),
)

nat_abs = _basic.defined("Int.natAbs", [_z], fn.to_nat(abs(_z)), Notation(r"\left|#z\right|", ATOM))
int_sign = _basic.defined(
    "Int.sign", [_z], If(_z > 0, 1, If(_z < 0, -1, 0)), r"\operatorname{sign}\left(#z\right)"
)
distance = From("Data.Nat.Dist").defined("Nat.dist", [_n, _k], (_n - _k) + (_k - _n))
truncated_quotient = _basic.defined("Int.tdiv", [_z, _w], int_sign(_z) * (abs(_z) // _w))
truncated_remainder = _basic.defined("Int.tmod", [_z, _w], int_sign(_z) * (abs(_z) % _w))
floor_quotient = _basic.defined("Int.fdiv", [_z, _w], (int_sign(_w) * _z) // abs(_w))
floor_remainder = _basic.defined("Int.fmod", [_z, _w], _z - _w * floor_quotient(_z, _w))
nat_sqrt = From("Data.Nat.Sqrt")("Nat.sqrt", [_n], NAT, r"\left\lfloor\sqrt{#n}\right\rfloor")
int_sqrt = From("Data.Int.Sqrt").defined("Int.sqrt", [_z], cast(nat_sqrt(fn.to_nat(_z)), INT))
nat_log = _basic("Nat.log", [_b, _n], NAT, r"\left\lfloor\log_{#b} #{n:71}\right\rfloor")
nat_clog = _basic("Nat.clog", [_b, _n], NAT, r"\left\lceil\log_{#b} #{n:71}\right\rceil")
log2 = _basic.defined("Nat.log2", [_n], nat_log(2, _n))
int_log, int_clog = (From("Data.Int.Log")(f"Int.{name}", [_b, _x], INT) for name in ("log", "clog"))
digits = From("Data.Nat.Digits.Defs")("Nat.digits", [_b, _n], ListOf(NAT))
of_digits = From("Data.Nat.Digits.Defs")("Nat.ofDigits", [_x, Var("l", ListOf(NAT))], A)
bit_length, test_bit = From("Data.Nat.Size")("Nat.size", [_n], NAT), _basic("Nat.testBit", [_n, _k], BOOL)
bit_and, bit_or, bit_xor, shift_left, shift_right = (
    _basic(f"Nat.{name}", [_n, _k], NAT, reads=[f"Nat.{name} #n #k", f"H{word}.h{word} #n #k"])
    for name, word in (
        ("land", "And"),
        ("lor", "Or"),
        ("xor", "Xor"),
        ("shiftLeft", "ShiftLeft"),
        ("shiftRight", "ShiftRight"),
    )
)

find = From("Data.Nat.Find")(
    "Nat.find",
    [_test],
    NAT,
    Notation(r"\min\left\{#{p.var} : #{p.body}\right\}", ATOM),
    lean=f"Nat.find (p := #p) {BY_HYPOTHESIS}",
    reads=["Nat.find p:=#p"],
)
find_greatest = From("Data.Nat.Find")("Nat.findGreatest", [_test, _n], NAT)
count, nth = (From("Data.Nat.Nth")(f"Nat.{name}", [_test, _n], NAT) for name in ("count", "nth"))

fib = From("Data.Nat.Fib.Basic")("Nat.fib", [_n], NAT, Notation("F_{#n}", ATOM))
ascending_factorial, descending_factorial, multichoose = (
    From("Data.Nat.Choose.Basic")(f"Nat.{name}", [_n, _k], NAT)
    for name in ("ascFactorial", "descFactorial", "multichoose")
)
double_factorial = From("Data.Nat.Factorial.DoubleFactorial")(
    "Nat.doubleFactorial", [_n], NAT, Notation("#{n:1024}!!", 80)
)
catalan = From("Combinatorics.Enumerative.Catalan.Basic").defined(
    "catalan", [_n], fn.binomial(2 * _n, _n) // (_n + 1)
)
stirling_first, stirling_second = (
    From("Combinatorics.Enumerative.Stirling")(f"Nat.stirling{kind}", [_n, _k], NAT)
    for kind in ("First", "Second")
)
bell = From("Combinatorics.Enumerative.Bell")("Nat.bell", [_n], NAT)
derangements = From("Combinatorics.Derangements.Finite")("numDerangements", [_n], NAT)
bernoulli, positive_bernoulli = (
    From("NumberTheory.Bernoulli")(name, [_n], RAT) for name in ("bernoulli", "bernoulli'")
)

least_factor = _factors("Nat.minFac", [_n], NAT)
prime_factors = _factors("Nat.primeFactors", [_n], Finset(NAT))
prime_factors_list = _factors("Nat.primeFactorsList", [_n], ListOf(NAT))
valuation = From("NumberTheory.Padics.PadicVal.Basic")("padicValNat", [_p, _n], NAT, r"v_{#p}\left(#n\right)")
divisors, proper_divisors = (
    _divisors(f"Nat.{name}", [_n], Finset(NAT)) for name in ("divisors", "properDivisors")
)
divisor_pairs = _divisors("Nat.divisorsAntidiagonal", [_n], Finset(Pair(NAT, NAT)))
totient = From("Data.Nat.Totient")("Nat.totient", [_n], NAT, r"\varphi\left(#n\right)")
prime_counting = From("NumberTheory.PrimeCounting")("Nat.primeCounting", [_n], NAT, r"\pi\left(#n\right)")
_arithmetic = From("NumberTheory.ArithmeticFunction.VonMangoldt")
sigma = _arithmetic("ArithmeticFunction.sigma", [_k, _n], NAT, r"\sigma_{#k}\left(#n\right)")
moebius, factor_count, distinct_factor_count, von_mangoldt = (
    _arithmetic(f"ArithmeticFunction.{name}", [_n], sort, letter + r"\left(#n\right)")
    for name, sort, letter in (
        ("moebius", INT, r"\mu"),
        ("cardFactors", NAT, r"\Omega"),
        ("cardDistinctFactors", NAT, r"\omega"),
        ("vonMangoldt", REAL, r"\Lambda"),
    )
)
_symbols = From("NumberTheory.LegendreSymbol.JacobiSymbol")
jacobi = _symbols("jacobiSym", [_z, _n], INT, r"\left(\frac{#z}{#n}\right)")
legendre = _symbols.defined("legendreSym", [_n, _z], jacobi(_z, _n), jacobi.latex)

_fractions = From("Data.Rat.Defs")
numerator, denominator = _fractions("Rat.num", [_q], INT), _fractions("Rat.den", [_q], NAT)
fraction = _fractions.defined("Rat.divInt", [_z, _w], cast(_z, RAT) / cast(_w, RAT), r"\frac{#z}{#w}")
natural_fraction = _fractions.defined("mkRat", [_z, _n], cast(_z, RAT) / cast(_n, RAT), r"\frac{#z}{#n}")
Irrational = From("NumberTheory.Real.Irrational")(
    "Irrational", [Var("x")], PROP, relation(r"#{x:51} \notin \mathbb{Q}")
)
to_positive = From("Data.PNat.Basic").defined("Nat.toPNat'", [_n], App(CAST, If(_n > 0, _n, 1), PNAT))

_residue, _residues = Var("a", ZMod(_n)), From("Data.ZMod.Basic")
residue_value = _residues("ZMod.val", [_residue], NAT)
least_residue = From("Data.ZMod.ValMinAbs")("ZMod.valMinAbs", [_residue], INT)
residue_cast = _residues("ZMod.cast", [_residue, A], A, "#a", lean="(ZMod.cast #a : #{A:0})")
