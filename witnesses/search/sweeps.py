"""Both sides of a clause along one key, and the order fitted to them."""

from collections.abc import Sequence

import numpy as np

from lemmalab.witnesses.domains.instances import number, plain
from lemmalab.witnesses.evaluation.witness import Sweep
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.verdicts.evidence import measured
from lemmalab.witnesses.verdicts.inquiry import Inquiry
from lemmalab.witnesses.verdicts.results import Order, Plot, Point

_FITTED_POINTS = 4


def plot_of(sweep: Sweep, inquiry: Inquiry) -> Plot | None:
    """It starts from the counterexample if there is one, and otherwise from the worst instance."""
    clause = next(
        (clause for clause in inquiry.subject.milestone.clauses if clause.label == sweep.clause), None
    )
    if clause is None:
        return None
    evidence = inquiry.evidence[clause.main]
    start = evidence.refutation or evidence.worst
    rows: list[tuple[Quantity, Quantity, Quantity]] = []
    for instance in [] if start is None else map(plain, sweep.instances(start.instance)):
        if inquiry.out_of_time:
            break
        trial = inquiry.subject.trial(instance, clause.main, inquiry.next_effort())
        if trial.counts and trial.lhs is not None and trial.rhs is not None:
            if evidence.refutation is None and evidence.suspicion is None:
                inquiry.weigh(inquiry.sharpened(trial))
            rows.append((number(instance[sweep.key]), trial.lhs, trial.rhs))
            last = instance
    if len(rows) < 3:
        return None
    return Plot(
        title=sweep.title,
        clause=sweep.clause,
        key=sweep.key,
        log_x=sweep.log_x,
        points=[
            Point(x=decimal(x.ball, 8), lhs=measured(lhs, 8), rhs=measured(rhs, 8)) for x, lhs, rhs in rows
        ],
        instance=last,
        order=fitted_order(*zip(*rows[-_FITTED_POINTS:], strict=True)) if sweep.fit else None,
    )


def fitted_order(xs: Sequence[Quantity], lhs: Sequence[Quantity], rhs: Sequence[Quantity]) -> Order | None:
    """The interval covers both the scatter about the line and the errors of the points."""
    from scipy.special import stdtrit

    if any(value.sign() != 1 or value.is_infinite for value in (*xs, *lhs)):
        return None
    across, heights = ([float(value.ball.mid().log()) for value in column] for column in (xs, lhs))
    if len(set(across)) < 3:
        return None
    (slope, _), covariance = np.polyfit(across, heights, 1, cov=True)
    centred = np.array(across) - np.mean(across)
    slack = np.array([float(value.ball.rad() / value.ball.lower()) for value in lhs])
    width = float(
        stdtrit(len(xs) - 2, 0.975) * np.sqrt(covariance[0, 0])
        + np.abs(centred) @ slack / (centred @ centred)
    )
    claimed = None
    if all(value.sign() == 1 and not value.is_infinite for value in rhs):
        claimed = round(float(np.polyfit(across, [float(value.ball.mid().log()) for value in rhs], 1)[0]), 4)
    fitted, low, high = (round(float(slope) + shift, 4) for shift in (0, -width, width))
    return Order(fitted=fitted, low=low, high=high, claimed=claimed)
