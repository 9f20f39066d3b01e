"""A limit on the work of sympy, which may otherwise run for hours on a short formula.

    with suppress(*SYMPY_FAILURES), limited_sympy():
        value = sympy.limit(expression, n, sympy.oo)

Work is counted in Python calls, not in seconds, so a busy machine gives the same answers. A call that
would spend long inside one operation on huge integers is charged for it before it starts.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from sympy.polys.polyerrors import BasePolynomialError

from lemmalab.witnesses.numbers.effort import Undecided

DEFAULT_CALLS = 2_000_000
"""A second or two, which is enough for textbook limits, sums and integrals."""
# An operation on integers of this many bits takes about as long as one call. Its time grows as the square.
_BITS_PER_CALL = 500
# sympy and mpmath catch every exception in a few places, so the interruption is repeated this often.
_CALLS_TO_UNWIND = 1000


class TooMuchWork(Undecided):
    """sympy was stopped at its limit."""


SYMPY_FAILURES = (
    ArithmeticError,
    AttributeError,
    BasePolynomialError,
    RuntimeError,
    TooMuchWork,
    TypeError,
    ValueError,
)
"""What sympy raises on numbers that are beyond it, such as the arcsine of the sine of 10¹²⁰."""


class _Interruption(BaseException):
    """It is no `Exception`, which sympy would often catch and take for an answer."""


@contextmanager
def limited_sympy(calls: int = DEFAULT_CALLS) -> Iterator[None]:
    """Raise `TooMuchWork` once the block has made this many calls. It also serves as a decorator.

    A block inside another spends from the outer one's allowance too.
    """
    tracer, profiler = sys.gettrace(), sys.getprofile()
    outer = getattr(tracer, "__self__", None)
    meter = _Meter(min(calls, outer.left) if isinstance(outer, _Meter) else calls)
    allowed = meter.left
    sys.settrace(meter.count)
    try:
        yield
    except _Interruption:
        raise TooMuchWork("the algebra is too long") from None
    finally:
        if meter.has_interrupted:
            sys.setprofile(profiler)
        if isinstance(outer, _Meter):
            outer.left -= allowed if meter.has_interrupted else allowed - meter.left
        sys.settrace(tracer)


def limited(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """One call of sympy, under the limit."""
    with limited_sympy():
        return function(*arguments, **options)


class _Meter:
    def __init__(self, calls: int) -> None:
        self.left, self.has_interrupted = calls, False

    def count(self, frame: FrameType, _event: str, _argument: Any) -> None:
        self.left -= 1
        if frame.f_code.co_name in _CHARGES:
            module, charge = _CHARGES[frame.f_code.co_name]
            self.left -= charge(*_arguments(frame)) if _is_in(frame, module) else 0
        if self.left < 0 and _can_interrupt(frame):
            self.left, self.has_interrupted = _CALLS_TO_UNWIND, True
            # Python removes a tracer that raises, so a profiler puts it back.
            sys.setprofile(self._resume)
            raise _Interruption

    def _resume(self, *_: Any) -> None:
        sys.setprofile(None)
        sys.settrace(self.count)


def _is_in(frame: FrameType, *modules: str) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(modules)


def _can_interrupt(frame: FrameType) -> bool:
    """A generator may be closing, where exceptions are dropped, and a module must not be left half loaded."""
    if not _is_in(frame, "sympy.", "mpmath.") or frame.f_code.co_flags & CO_GENERATOR:
        return False
    caller: FrameType | None = frame
    while caller is not None:
        if caller.f_code.co_name == "<module>" and _is_in(caller, "sympy.", "mpmath."):
            return False
        caller = caller.f_back
    return True


def _arguments(frame: FrameType) -> list[Any]:
    values = frame.f_locals
    return [values.get(name) for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]]


def _product(bits: int) -> int:
    return (bits // _BITS_PER_CALL) ** 2


def _bits(number: Any) -> int:
    """Of a rational number, and 0 of anything else."""
    if not hasattr(number, "denominator"):
        return 0
    return max(int(number.numerator).bit_length(), int(number.denominator).bit_length())


def _power(base: Any, exponent: Any) -> int:
    is_written_out = _bits(base) > 1 and _bits(exponent)
    return _product(_bits(base) * abs(exponent.p // exponent.q)) if is_written_out else 0


def _prime_test(number: Any) -> int:
    return _bits(number) * _product(_bits(number))


def _factorial(_class: Any, number: Any, *_: Any) -> int:
    return _product(_bits(number) * int(number))


def _multinomial(terms: int, power: int) -> int:
    return math.comb(int(power) + terms - 1, terms - 1) * (1 + _product(int(power)))


def _float_function(number: Any, precision: Any = 0, *_: Any) -> int:
    """mpmath works with as many bits as the whole part of the argument has, and those asked for."""
    _sign, _mantissa, exponent, size = number
    return _product(max(exponent + size, 0) + (precision if isinstance(precision, int) else 0))


_ON_FLOATS = ("mpf_exp", "mpf_cos_sin", "mpf_cosh_sinh", "mpf_gamma", "to_int")
_CHARGES: dict[str, tuple[str, Callable[..., int]]] = {
    "_eval_power": ("sympy.core.numbers", _power),
    "multinomial_coefficients": ("sympy.ntheory", _multinomial),
    "isprime": ("sympy.ntheory", _prime_test),
    "_recursive": ("sympy.functions.combinatorial.factorials", _factorial),
    **dict.fromkeys(_ON_FLOATS, ("mpmath.libmp", _float_function)),
}
"""The functions that can take long without making a call: by name, their module and their charge."""
