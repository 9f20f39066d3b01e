import mpmath
import pytest
from flint import arb, ctx

from lemmalab.inputs.claims import claim
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.verdicts.replay import evaluate

OMEGA = "nsolve(t*exp(t) - 1, t, 0.5)"
SYSTEM = "nsolve((s + exp(t) - 3, t - cos(s)), (s, t), (1.5, 0.2))"


def admissible(hypotheses, **instance):
    return evaluate(Subject(claim("x < 100", hypotheses)), instance).admissible


def test_a_root_is_enclosed_at_any_precision():
    with ctx.workprec(256), mpmath.workdps(400):
        narrow = number(OMEGA).recomputed(1200).ball
        with ctx.workprec(1400):
            assert narrow.rad() < 1e-300
            assert abs(narrow - arb(str(mpmath.lambertw(1)))) < arb(10) ** -340


def test_polynomial_roots_are_counted_from_the_least_as_sympy_counts_them():
    roots = [float(number(f"CRootOf((t - 1)**2*(t**2 - 2), {index})")) for index in range(4)]
    assert roots == pytest.approx([-(2**0.5), 1, 1, 2**0.5])


def test_a_root_meets_its_equations_exactly_and_no_others():
    assert admissible(["x*exp(x) = 1"], x=OMEGA) is True
    assert admissible(["(x - 1)*exp(x - 1) = 1"], x=f"1 + {OMEGA}") is True
    assert admissible(["x*exp(x) = 1 + 1e-200"], x=OMEGA) is False
    assert admissible(["x*exp(x) = 1 + exp(-10**5)"], x=OMEGA) is not True
    assert admissible(["x + exp(y) = 3", "y = cos(x)"], x=f"{SYSTEM}[0]", y=f"{SYSTEM}[1]") is True
    assert admissible(["x**5 = x**2 + x + 1"], x="CRootOf(t**3 - t - 1, 0)") is True


@pytest.mark.parametrize(
    "text",
    [
        "nsolve(t**2 + 1, t, 1)",
        "nsolve(t**2 + 1e-400, t, 0)",
        "nsolve(t - floor(t + 1/2) + sign(t), t, 0)",
        "nsolve(t - s, t, 1)",
        "nsolve(t = 1, t, 1)",
        "nsolve(t - 1, t)",
        "nsolve(t - 1, t, 1",
        "nsolve(t - 1, t, 1)[1]",
        "CRootOf(t**2 + 1, 0)",
        "CRootOf(exp(t) - 2, 0)",
        "CRootOf(open('file'), 0)",
    ],
)
def test_a_root_that_cannot_be_proved_or_read_is_refused(text):
    with pytest.raises(InputError):
        number(text)
