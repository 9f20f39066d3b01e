"""Claims as mathematicians type and paste them: each is read as meant, or refused with its cause."""

import pytest

from lemmalab import InputError, claim
from lemmalab.inputs.claims import Claim


def read(text, **declared):
    *given, conclusion = text.split(";")
    return claim(conclusion, given, nat=["n"] if "n!" in text or "(n)" in text else [], **declared)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("e^x >= 1 + x", "exp(x) >= 1 + x"),
        ("e⁻ˣ > 0", "exp(-x) > 0"),
        ("𝑒^𝑥 > x", "exp(x) > x"),
        ("x > e; log(x) > 1", "x > exp(1); log(x) > 1"),
        ("(1 + 1/x)^x < E", "(1 + 1/x)^x < exp(1)"),
        ("2 < e < 3", "2 < exp(1) < 3"),
        ("xⁿ >= 0", "x^n >= 0"),
        ("x²ᵏ⁺¹ >= x¹ᐟ²", "x^(2*k + 1) >= x^(1/2)"),
        ("⅖ < ⌊x⌋ + ⌈x⌉", "2/5 < floor(x) + ceiling(x)"),
        ("exp[-x] > sin\u2061(x)", "exp(-x) > sin(x)"),
        ("x > 0 ↔ x′ > 0", "Equivalent(x > 0, x' > 0)"),
        ("ϵ > 0; epsilon >= 0", "epsilon > 0; epsilon >= 0"),
        ("µ₁ = μ1", "mu1 = mu1"),
        ("x!=y", "Ne(x, y)"),
        ("n!=0; n! = n*(n-1)!", "Ne(n, 0); Eq(factorial(n), n*factorial(n - 1))"),
    ],
)
def test_it_is_read_as_meant(typed, meant):
    assert read(typed).statement == read(meant).statement


@pytest.mark.parametrize(
    ("typed", "variables"),
    [
        ("e > 0; x < x + e", "e x"),
        ("a + b + c + d + e >= 0", "a b c d e"),
        ("i > 0; (1 + i)^2 > 1", "i"),
        ("i*j <= i^2 + j^2", "i j"),
        ("0 < x < pi; sin(x) > 0", "x"),
        ("ϖ > 3", "varpi"),
        ("mu + eta > m*u + cost", "mu eta m u cost"),
        ("xₙ > x*n", "xn x n"),
    ],
)
def test_its_variables_are_those_meant(typed, variables):
    assert set(read(typed).variables) == set(variables.split())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x^2 + y^2 = 1; Abs(x + I*y) = 1", "imaginary unit"),
        ("exp(i*pi) = -1", "imaginary unit"),
        ("|x + i*y| < 1; x < 1", "imaginary unit"),
        ("x <= E; x <= 3", r"exp\(1\).*--real E"),
        ("x <= e; x <= 3", r"exp\(1\).*--real e"),
        ("e > 0; e^x > 0", "variable or the constant"),
        ("0 < pi < 1; pi*(1-pi) <= 1/4", "--real pi"),
        ("0 < π < 1 → π < 1/2", "--real pi"),
        ("sin(Pi) = 0", "write pi"),
        ("x < infinity", "not a real number"),
        ("n!=n*(n-1)!", "factorial before ="),
        ("3!=6", "factorial before ="),
        ("[x] = x", "floor"),
        ("2*[(x + 1)/2] <= x + 1", "floor"),
        ("{x} < 1", "frac"),
        ("ϕ = φ", "one variable or two"),
        ("ε > 0; ϵ > 0", "one variable or two"),
        ("ℓ = l", "one variable or two"),
        ("x₁ > 0; x_1 > 0", "one variable or two"),
        ("х > 0; x > 0", "one variable or two"),
        ("x^2 + y^2 >= 2*xy", r"x\*y"),
        ("A = πr²", r"π\*r"),
        ("sinx <= 1", r"sin\(x\)"),
        ("Sum(a_k, (k, 1, 3)) = 3*a_1", "cannot vary"),
        ("a != b != c", "each pair"),
        ("x^1/2 >= 0", "needs brackets"),
        ("x²^3 >= 0", "unclear"),
        ("max(x*(1 - x)) = 1/4", "two or more"),
        ("Max(x, 1,000) >= 1000", "thousands"),
        ("5% + x > x", "per cent"),
        ("2 | x", "divides"),
        ("Ⅳ = 4", "neither a letter"),
        ("Mod(" * 30 + "x" + ", y)" * 30 + " < 1", "repeat their arguments"),
    ],
)
def test_what_may_mean_two_things_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


@pytest.mark.parametrize("name", ["e", "E", "pi", "I", "xy"])
def test_a_declared_name_is_a_variable(name):
    assert name in read(f"{name}^x <= y", real=[name]).variables


def test_a_claim_that_lists_its_variables_keeps_its_constants():
    listed = Claim(name="c", variables={"x": "real"}, hypotheses=["x <= E"], conclusion="x <= 3")
    assert listed.milestone().statement == read("x <= exp(1); x <= 3").statement
