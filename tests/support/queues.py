"""Queue models that the tests share."""

from fractions import Fraction as F

from checks import subject
from hypothesis import assume, strategies as st

from lemmalab.witnesses.papers.queue.exact import exact, fractions, inverse, rational
from lemmalab.witnesses.papers.queue.model import queue_model, service_matrix
from lemmalab.witnesses.verdicts.replay import evaluate

HALF = F(1, 2)
EXPONENTIAL = {"p": [1], "v": [1], "P": [[0]]}
ERLANG = {"p": [1, 0], "v": [2, 2], "P": [[0, 1], [0, 0]]}
HYPEREXPONENTIAL = {"p": [HALF, HALF], "v": [2, F(2, 3)], "P": [[0, 0], [0, 0]]}
FEEDBACK = {"p": [1, 0, 0], "v": [4, F(8, 3), 4], "P": [[0, 1, 0], [0, 0, HALF], [HALF, 0, 0]]}
SWITCHING = {"p": [HALF, HALF], "v": [5, 5], "P": [[0, F(4, 5)], [F(4, 5), 0]]}


def keys(service, alpha=HALF, beta=1, **others):
    """An instance, with Poisson arrivals unless it has its own noise."""
    return {**service, "alpha": alpha, "beta": beta, **({} if "sigma" in others else {"ca2": 1}), **others}


def queue(*arguments, **others):
    return queue_model(**keys(*arguments, **others))


def evaluated(name, label, instance):
    return evaluate(subject(f"queue.{name}"), instance, label, patience=0).clauses[0]


def assert_covers(found, reference, slack=0.0, within=1e-6):
    """The stated error reaches the reference, which is itself good to `slack`, and is small."""
    if hasattr(found, "ball"):
        value, error = float(found), float(found.ball.rad())
    else:
        value, error = float(found.value), float(found.error)
    assert abs(value - reference) <= error + slack + 1e-14 * abs(reference), (value, error, reference)
    assert error <= within * abs(reference), (value, error)


@st.composite
def models(draw, largest=4):
    """Any routing, with phases that nobody reaches among them."""
    size = draw(st.integers(1, largest))

    def shares(count, skipped=None):
        weights = [0 if k == skipped else draw(st.integers(0, 3)) for k in range(count)]
        weights[-1] += not any(weights)
        return [rational(F(weight, sum(weights))) for weight in weights]

    p, P = exact(shares(size)), exact(shares(size + 1, row)[:-1] for row in range(size))
    v = exact(draw(st.integers(1, 20)) for _ in range(size))
    try:
        v = v * (inverse(service_matrix(v, P)) @ p).sum()
    except ZeroDivisionError:
        assume(False)
    alpha = draw(st.sampled_from([F(1, 50), F(1, 3), 1, 4, 60]))
    service = {"p": fractions(p), "v": fractions(v), "P": fractions(P)}
    return queue(service, alpha, F(draw(st.integers(-4, 4)), 2), sigma=F(draw(st.integers(1, 4)), 2))
