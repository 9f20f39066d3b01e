"""Look beyond the end of a ray, at sizes that only ball arithmetic can hold.

log x ≤ C·x^a with a tiny a needs ever more of C up to x = 10¹⁸⁰, and yet one C serves.
"""

from flint import arb, fmpq, fmpz

from lemmalab.statements.core.sorts import is_number
from lemmalab.witnesses.domains.instances import INFINITY, number
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_NEARER, _FARTHER, _FARTHEST = 10**20, 10**30, 10**40
"""In octaves."""
_FAR, _EXTREME = 1e20, 1e4


def fades(inquiry: Inquiry, trial: Trial, key: str) -> bool:
    """Whether the violation, or the growth of the need, is over once the key is far further out.

    Other extreme keys may be what puts that off. Where the constant cannot depend on them, they go further.
    """
    values = {
        variable.name: number(trial.instance[variable.name])
        for variable in trial.obligation.variables
        if is_number(variable.sort) and trial.instance.get(variable.name, INFINITY) != INFINITY
    }
    if inquiry.subject.witness.tables.values or key not in values or not _is_beyond(values[key], _FAR):
        return False
    others = {
        name: _pushed(value, _FARTHEST)
        for name, value in values.items()
        if trial.need is not None and name not in trial.fixed_keys and _is_beyond(value, _EXTREME)
    }
    for moved in (others, {}):
        nearer, farther = (
            inquiry.subject.trials(
                trial.instance,
                [trial.obligation],
                inquiry.next_effort().harder(),
                overruled={**moved, key: _pushed(values[key], octaves)},
            )[0]
            for octaves in (_NEARER, _FARTHER)
        )
        if nearer.is_decided and farther.is_decided:
            return _is_over(nearer, farther)
    return False


def _is_beyond(value: Quantity, limit: float) -> bool:
    return bool(value.sign()) and not 1 / limit < abs(float(value)) < limit


def _pushed(value: Quantity, octaves: int) -> Quantity:
    size = arb(2) ** fmpz(octaves if abs(float(value)) > 1 else -octaves)
    return Quantity(fmpq(0), size if value.sign() == 1 else -size)


def _is_over(nearer: Trial, farther: Trial) -> bool:
    if nearer.need is None or farther.need is None:
        return bool(nearer.holds and farther.holds)
    first, second = nearer.need.least, farther.need.least
    return (
        first is not None and second is not None and bool(second.ball <= first.ball + abs(first.ball) / 100)
    )
