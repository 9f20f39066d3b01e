from lemmalab.witnesses.simulation.modes.convexity import has_one_mode
from lemmalab.witnesses.symbolic.formula import expression_of


def test_convexity_is_shown_only_where_it_holds():
    convex = ["x1*x2 + x1^2", "sqrt(1 + x1^2) + Abs(x1 - x2)", "log(exp(x1) + 2*exp(x2^2))", "log(cosh(x1))"]
    others = ["(x1^2 - 1)^2", "x1^3", "-log(cosh(x1))", "sqrt(Abs(x1))", "log(1 + x1^2)", "exp(-x1)*x2^2"]
    assert [has_one_mode(expression_of(text)) for text in convex + others] == [True] * 4 + [False] * 6
