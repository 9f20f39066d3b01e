"""Plant faults in true inequalities, and count those that the search finds.

Each inequality is tight somewhere with both sides positive, needs the hypothesis listed first,
and is broken by turning the last sign of its larger side. So every planted fault makes it false.
"""

from collections import Counter

from lemmalab.inputs.claims import claim
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.settings import Settings

TIGHT = [
    ("x > 0", "2*sqrt(7)", "x + 7/x"),
    ("x > 0", "log(x) + 1", "x/5 + log(5)"),
    ("x >= 0", "3*2**(2/3)*x", "x**3 + 4"),
    ("x <= pi/2; x >= 0", "1 + 2*x/pi", "1 + sin(x)"),
    ("x >= -1", "1 + 5*x + 1", "(1 + x)**5 + 1"),
    ("x <= 1; x >= 0", "exp(x)", "1 + x + (exp(1) - 2)*x**2"),
    ("x >= 3/7", "sqrt(x) + 3/7", "sqrt(7/3)*x + x"),
    ("a > 0; b > 0; c > 0", "3/2", "a/(b + c) + b/(c + a) + c/(a + b)"),
    ("a*b*c = 2; a > 0; b > 0; c > 0", "3*2**(1/3)", "a + b + c"),
    ("a + b + c = 1; a > 0; b > 0; c > 0", "49", "1/a + 4/b + 16/c"),
    ("x**2 + y**2 = 3", "x + 2*y + 1", "sqrt(15) + 1"),
    ("x**2 + y**2 + z**2 = 1", "2*x*y + 2*y*z + 1", "sqrt(2) + 1"),
    ("1/p + 1/q = 1; p > 1; a >= 0; b >= 0", "a*b", "a**p/p + b**q/q"),
    ("t <= 1; t >= 0", "exp(t*x + (1 - t)*y)", "t*exp(x) + (1 - t)*exp(y)"),
    ("q > 0; p > 0", "p + 1", "p*log(p/q) + q + 1"),
    ("g*L <= 1; L > 0; g > 0", "g*L + 1", "sqrt(g*L) + 1"),
    ("n >= 1", "1 + Sum(1/k**2, (k, 1, n))*n + 1", "1 + n*(2 - 1/n) + n**2/n**2"),
    ("n >= 4", "n**2 + 1", "2**n + 1"),
    ("n >= 10", "n**3 + 25", "2**n + 1"),
    ("x >= exp(40)", "log(x)/x + 1", "40*exp(-40) + 1"),
]


def planted(hypotheses, small, large):
    given, (head, _, tail) = hypotheses.split("; "), large.rpartition(" + ")
    yield "none", f"{small} <= {large}", given
    yield "constant", f"{small} <= (1 - 1e-9)*({large})", given
    yield "sign", f"{small} <= {head} - {tail}", given
    yield "strictness", f"{small} < {large}", given
    yield "dropped hypothesis", f"{small} <= {large}", given[1:]


def test_planted_faults_are_found_and_the_originals_stand(capsys):
    found, missed = Counter(), []
    for row in TIGHT:
        for fault, conclusion, given in planted(*row):
            milestone = claim(conclusion, given, nat=["n"] if row[0].startswith("n ") else [])
            verdict = check(Subject(milestone), Settings(effort=0.05 if fault == "none" else 1)).verdict
            if fault == "none":
                assert verdict == "supported", conclusion
            elif verdict == "refuted":
                found[fault] += 1
            else:
                missed.append((conclusion, given))
    with capsys.disabled():
        print(f"\nplanted faults found, of {len(TIGHT)} each: {dict(found)}")
    assert found.total() >= 0.95 * 4 * len(TIGHT), missed
