import sys

import pytest
import sympy

from lemmalab.witnesses.numbers.sympy_limit import TooMuchWork, limited_sympy

x, n = sympy.symbols("x n", positive=True)


def test_textbook_calculus_fits_in_the_limit():
    with limited_sympy():
        assert sympy.limit((1 + 1 / n) ** n, n, sympy.oo) == sympy.E
        assert sympy.integrate(x * sympy.exp(-x), (x, 0, sympy.oo)) == 1
        assert sympy.summation(1 / n**2, (n, 1, sympy.oo)) == sympy.pi**2 / 6


@pytest.mark.parametrize(
    "endless",
    [
        lambda: sympy.expand((1 + x + n + sympy.pi) ** 300),
        lambda: sympy.Integer(3) ** 10**12,
        lambda: sympy.Rational(2, 3) ** sympy.Rational(10**12, 7),
        lambda: sympy.factorial(10**9),
        lambda: sympy.isprime(2**200_003 - 1),
        lambda: sympy.sin(sympy.exp(sympy.exp(30))).evalf(maxn=10**15),
    ],
)
def test_endless_work_is_stopped_and_leaves_no_hook_behind(endless):
    hooks = sys.gettrace(), sys.getprofile()
    with pytest.raises(TooMuchWork), limited_sympy(50_000):
        endless()
    assert (sys.gettrace(), sys.getprofile()) == hooks


def test_an_interruption_that_is_swallowed_comes_again():
    with pytest.raises(TooMuchWork), limited_sympy(1000):
        with pytest.raises(BaseException):  # noqa: B017
            sympy.Integer(3) ** 10**12
        sympy.Integer(5) ** 10**12


def test_inner_blocks_spend_from_the_outer_allowance():
    with pytest.raises(TooMuchWork), limited_sympy(20_000):
        for power in range(1000):
            with limited_sympy():
                sympy.expand((x + power) ** 3)
