"""Numbers, indices and truth values."""

from functools import lru_cache
from itertools import accumulate

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import PROP, is_number
from lemmalab.statements.core.terms import Term
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for
from lemmalab.witnesses.domains.instances import INFINITY, number
from lemmalab.witnesses.domains.sorts.discrete.numbers import arithmetical_shape, whole_shape
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.propositions import Prop, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import BOTTOM, TOP, Extended, ExtendedNumbers
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, Block, Blocks, Indices, Numbers, Truths
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node, constant, substituted
from lemmalab.witnesses.symbolic.printing import text_of, written_size

_LONGEST_FORMULA = 2000


def formula_of(value: Node) -> str:
    value = substituted([value], current().spellings)[0]
    if not value.free.isdisjoint(current().enclosures) or written_size(value) > _LONGEST_FORMULA:
        raise NoMethod("a value has no short exact form")
    return text_of(value)


def value_of_formula(source: str, point: Point, *, is_proposition: bool = False) -> Scalar | Prop:
    term = _parsed(source)
    values = {f"x{place}": value for place, value in enumerate(point, 1)}
    if strangers := term.free.keys() - values.keys():
        allowed = f"a formula in {', '.join(values)}" if values else "a number"
        raise InputError(f"expected {allowed}, but {source!r} has {', '.join(sorted(strangers))}")
    if not (term.sort == PROP if is_proposition else is_number(term.sort)):
        raise InputError(f"expected {'a condition' if is_proposition else 'a number'}, not {source!r}")
    value: Scalar | Prop = evaluated(term, values)
    return value


@lru_cache(maxsize=4096)
def _parsed(source: str) -> Term:
    return parse(source)


@domain_for(Numbers)
class NumberDomain(Domain[Numbers]):
    def shape(self, choices: Choices, name: str) -> Scalar:
        if self.carrier.is_whole:
            return whole_shape(self.carrier, choices, name)
        if (value := arithmetical_shape(self.carrier, choices, name)) is not None:
            return value
        return choices.real(name) if self.carrier.lowest is None else choices.nonnegative(name)

    def write(self, value: Scalar, point: Point) -> Raw:
        if isinstance(value, Node):
            return formula_of(value)
        return (
            int(value)
            if value.denominator == 1 and abs(value.numerator) < 2**53
            else text_of(constant(value))
        )

    def read(self, raw: Raw, point: Point) -> Scalar:
        is_formula = bool(point) and isinstance(raw, str) and bool(_parsed(raw).free)
        value = value_of_formula(raw, point) if is_formula else scalars.scalar_of(number(raw))
        if self.carrier.is_whole and isinstance(value, Node) and value.free:
            # As a formula's arithmetic is real, only its values can show that it is whole.
            value = scalars.operation("floor", value)
        elif self.carrier.is_whole and not isinstance(value, int):
            raise InputError(f"expected a whole number, not {raw}")
        if self.carrier is RATIONALS and isinstance(value, Node) and not _is_rational(value):
            raise InputError(f"expected a fraction, not {raw}")
        if self.carrier.lowest is None:
            return value
        if not is_formula and scalars.below(value, self.carrier.lowest) is True:
            raise InputError(
                f"cannot be {'negative' if self.carrier.lowest == 0 else 'below 1'}, but is {raw}"
            )
        return scalars.maximum(value, self.carrier.lowest) if is_formula else value


def _is_rational(value: Node) -> bool:
    """Whatever its variables are, if they are rational."""
    if value.op == "pow":
        return value.args[1].whole and _is_rational(value.args[0])
    parts = value.args[1:] if value.op == "if" else value.args
    is_field = value.op in ("add", "sub", "mul", "div", "neg", "abs", "min", "max", "if", "const")
    return (
        value.whole
        or (value.op == "var" and value.name[0] != "@")
        or (is_field and all(map(_is_rational, parts)))
    )


@domain_for(ExtendedNumbers)
class ExtendedDomain(Domain[ExtendedNumbers]):
    def shape(self, choices: Choices, name: str) -> Extended:
        infinite = choices.option(f"{name} is infinite", [None, TOP, BOTTOM][: 2 + self.carrier.has_bottom])
        return infinite or Extended(NumberDomain(self.carrier.finite).shape(choices, name))

    def write(self, value: Extended, point: Point) -> Raw:
        if certain(value.is_finite):
            return NumberDomain(self.carrier.finite).write(value.finite, point)
        return INFINITY if certain(value.is_top) else f"-{INFINITY}"

    def read(self, raw: Raw, point: Point) -> Extended:
        if raw == INFINITY or (raw == f"-{INFINITY}" and self.carrier.has_bottom):
            return TOP if raw == INFINITY else BOTTOM
        return Extended(NumberDomain(self.carrier.finite).read(raw, point))


@domain_for(Indices)
class IndexDomain(Domain[Indices]):
    """ "#0" is Lean's index 0. A bare number is a position as papers count them, from 1."""

    def shape(self, choices: Choices, name: str) -> int:
        lengths = current().blocks.get(self.carrier.size)
        starts = [0, *accumulate(map(scalars.whole, lengths[:-1]))] if lengths else range(self.carrier.size)
        return choices.option(name, starts)

    def write(self, value: int, point: Point) -> Raw:
        return f"#{value}"

    def read(self, raw: Raw, point: Point) -> int:
        is_lean = isinstance(raw, str) and raw.startswith("#")
        value, size = number(raw[1:] if is_lean else raw), self.carrier.size
        index = value.fraction - (not is_lean)
        if not value.is_exact or index.denominator != 1 or not 0 <= index < size:
            raise InputError(f"expected an index from 1 to {size}, or from '#0' to '#{size - 1}', not {raw}")
        return int(index)


@domain_for(Blocks)
class BlockDomain(Domain[Blocks]):
    """A block stands for its first index."""

    def shape(self, choices: Choices, name: str) -> Block:
        return choices.option(name, self.carrier.blocks)


@domain_for(Truths)
class TruthDomain(Domain[Truths]):
    def shape(self, choices: Choices, name: str) -> bool:
        return choices.option(name, (False, True))

    def write(self, value: Prop, point: Point) -> Raw:
        return formula_of(value) if isinstance(value, Node) else value

    def read(self, raw: Raw, point: Point) -> Prop:
        if not isinstance(raw, bool | str):
            raise InputError(f"expected true or false, not {raw}")
        holds = raw if isinstance(raw, bool) else value_of_formula(raw, point, is_proposition=True)
        assert isinstance(holds, bool | Node)
        return holds
