"""A value of ℤ√d as [a, b], and a polynomial in several variables as [[exponents, coefficient], …]."""

from itertools import combinations_with_replacement

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, listed, read, shape, write
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.carriers.products import Couple
from lemmalab.witnesses.library.discrete.carriers.multivariate import Exponents, Multivariate, Terms
from lemmalab.witnesses.library.discrete.carriers.quadratic import Quadratic

_DEGREES = (1, 0, 2, 3, 4)
_MAX_TERMS, _MAX_EXPONENT = 35, 1000


@domain_for(Quadratic)
class QuadraticDomain(Domain[Quadratic]):
    def shape(self, choices: Choices, name: str) -> Couple:
        return choices.whole(f"{name}.re"), choices.whole(f"{name}.im")

    def write(self, value: Couple, point: Point) -> Raw:
        return write(self.carrier.pairs, value, point)

    def read(self, raw: Raw, point: Point) -> Couple:
        whole_part, root_part = read(self.carrier.pairs, raw, point)
        return whole_part, root_part


@domain_for(Multivariate)
class MultivariateDomain(Domain[Multivariate]):
    def shape(self, choices: Choices, name: str) -> Terms:
        choices.shapes.add("polynomials of low total degree")
        places, degree = range(len(self.carrier.points)), choices.size(f"degree of {name}", _DEGREES)
        # One place more takes up the degree that a monomial leaves.
        factors = combinations_with_replacement(range(len(places) + 1), degree)
        monomials = [
            tuple(map(some.count, places)) for some, _ in zip(factors, range(_MAX_TERMS), strict=False)
        ]
        return self.carrier.of((m, shape(self.carrier.ring, choices, f"{name} at {m}")) for m in monomials)

    def write(self, value: Terms, point: Point) -> Raw:
        return [[list(m), write(self.carrier.ring, c, point)] for m, c in value]

    def read(self, raw: Raw, point: Point) -> Terms:
        terms = (listed(term, 2) for term in listed(raw))
        return self.carrier.of((self._exponents(m), read(self.carrier.ring, c, point)) for m, c in terms)

    def _exponents(self, raw: Raw) -> Exponents:
        exponents = tuple(read(NATURALS, k) for k in listed(raw, len(self.carrier.points)))
        if max(exponents, default=0) > _MAX_EXPONENT:
            raise InputError(f"an exponent may be at most {_MAX_EXPONENT}")
        return exponents
