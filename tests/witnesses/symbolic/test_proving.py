import pytest

from lemmalab.inputs.claims import claim
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import Some, assume
from lemmalab.statements.core.sorts import NAT, Vector, variables
from lemmalab.statements.mathlib.functions import exp
from lemmalab.statements.mathlib.linear import inner, norm
from lemmalab.witnesses.search.scalar.engine import prove

x, C = variables("x C")
[d] = variables("d", NAT)
u, v = variables("u v", Vector(d))


def proof(conclusion, given=(), nat=()):
    return prove(claim(conclusion, list(given), nat=list(nat)).obligations[0])


@pytest.mark.parametrize(
    ("true", "false", "given", "nat"),
    [
        ("(x + y)**2 = x**2 + 2*x*y + y**2", "(x**2 - 1)/(x - 1) = x + 1", [], ""),
        ("2*x*y <= x**2 + y**2", "2*x*y < x**2 + y**2", [], ""),
        ("x/x <= 1", "x/x >= 1", [], ""),
        ("sqrt(x)**2 >= x", "sqrt(x)**2 <= x", [], ""),
        ("n <= n**2", "x <= x**2 + n", ["x >= 0"], "n"),
        ("x - x**3/3 <= atan(x)", "x - x**3/3.0001 <= atan(x)", ["x >= 0"], ""),
        ("sin(x) < x", "sin(x) < x - x**3/6", ["x > 0"], ""),
        ("x - x**3/6 <= sin(x)", "x - x**3/6 < sin(x)", ["x >= 0"], ""),
        ("x*exp(-x) <= 0.368", "x*exp(-x) <= 0.3678", ["0 <= x <= 10"], ""),
        ("log(x) <= x", "log(x) <= x - 1", ["x >= 0"], ""),
        ("exp(x) + exp(y) > 1.9 + x + y", "exp(x) + exp(y) > 2 + x + y", [], ""),
        ("x**y >= 0", "x**y > 0", ["x >= 0"], ""),
        ("cos(x) >= -1", "cos(x) >= -0.999", ["3 <= x <= 3.2"], ""),
    ],
)
def test_a_true_claim_is_shown_and_its_false_neighbour_is_not(true, false, given, nat):
    assert proof(true, given, [name for name in nat if name in true.split()]) is not None
    assert proof(false, given, [name for name in nat if name in false.split()]) is None


def test_a_number_that_is_not_scalar_is_an_unknown():
    def shown(*given, conclusion):
        return prove(Milestone("m", given=[d, u, v, x, *given], conclusion=conclusion).obligations[0])

    assert shown(assume("small", norm(u) <= 1), conclusion=norm(u) ** 2 <= norm(u))
    assert not shown(assume("small", norm(v) <= 1), conclusion=norm(u) ** 2 <= norm(u))
    assert not shown(conclusion=0 <= inner(u, v))
    assert not shown(Some(C), conclusion=exp(x) <= C)
