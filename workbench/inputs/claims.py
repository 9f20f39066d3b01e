"""Scalar claims, from a claims file or the command line, as milestones."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from lemmalab.inputs import claim_names
from lemmalab.inputs.files import located
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError, StatementError, reject_unknown_keys
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.sorts import INT, NAT, PROP, REAL
from lemmalab.statements.core.terms import Term, Var
from lemmalab.statements.syntax.parsing import Arithmetic, parse
from lemmalab.statements.syntax.tokens import plain_name, tokenize

MAX_VARIABLES = 100
MAX_HYPOTHESES = 100
_SORTS = {"real": REAL, "int": INT, "nat": NAT, "r": REAL, "z": INT, "n": NAT}


class Claim(BaseModel, frozen=True):
    """With no `variables`, the names in the formulas are real variables, but for the constants."""

    name: str
    conclusion: str
    variables: dict[str, str] | None = None
    hypotheses: list[str] = []
    arithmetic: Arithmetic = "real"

    def milestone(self) -> Milestone:
        declared = _declared(self.variables or {})
        if len(self.hypotheses) > MAX_HYPOTHESES:
            raise InputError(f"hypotheses: a claim may have at most {MAX_HYPOTHESES}")
        parts = [*(f"hypothesis {n}" for n in range(1, len(self.hypotheses) + 1)), "conclusion"]
        *premises, conclusion = self.terms(parts, declared)
        variables = {
            name: v for term in (*declared.values(), *premises, conclusion) for name, v in term.free.items()
        }
        named = [assume(f"h{number}", premise) for number, premise in enumerate(premises, 1)]
        try:
            return Milestone(
                self.name, given=[*variables.values(), *named], conclusion=conclusion, title=self.name
            )
        except StatementError as error:
            raise InputError(str(error)) from None

    def terms(self, parts: Sequence[str], declared: Mapping[str, Var]) -> list[Term]:
        """The hypotheses, then the conclusion. `parts` are what messages call them."""
        sources = [*self.hypotheses, self.conclusion]

        def read(variables: Mapping[str, Var]) -> list[Term]:
            return [self._read(part, text, variables) for part, text in zip(parts, sources, strict=True)]

        # Where the variables are listed, E and pi can only be the constants.
        doubtful = claim_names.CONSTANT_OR_VARIABLE if self.variables is None else ("e",)
        variables = {name: Var(name) for name in doubtful} | dict(declared)
        *premises, conclusion = terms = read(variables)
        used = {name for term in terms for name in term.free}
        if len({*used, *declared} - {*doubtful}) > MAX_VARIABLES:
            raise InputError(f"variables: a claim may have at most {MAX_VARIABLES}")
        undeclared = used - declared.keys()
        constants = claim_names.constants_among(premises, conclusion, undeclared)
        typed = claim_names.names_typed(sources, used - constants)
        claim_names.refuse_lookalikes(typed)
        if self.variables is None:
            claim_names.refuse_imaginary_unit(premises, conclusion, undeclared)
            claim_names.refuse_glued_names(typed, undeclared)
        if constants:
            terms = read({name: variable for name, variable in variables.items() if name not in constants})
        for part, term in zip(parts, terms, strict=True) if self.variables is not None else ():
            with located(part):
                reject_unknown_keys(term.free, declared, "variable")
        return terms

    def _read(self, part: str, source: str, declared: Mapping[str, Var]) -> Term:
        with located(part):
            term = parse(source, declared, self.arithmetic)
            if term.sort != PROP:
                raise InputError(f"{source!r} is a number, not a statement: compare it with something")
            return term


def _declared(variables: Mapping[str, str]) -> dict[str, Var]:
    declared = {}
    with located("variables"):
        for name, kind in variables.items():
            if [token.kind for token in tokenize(name)] != ["name", "end"]:
                raise InputError(f"{name!r} cannot be the name of a variable")
            if plain_name(kind).lower() not in _SORTS:
                raise InputError(f"{name} is {kind!r}, but a variable is 'real', 'int' or 'nat'")
            if plain_name(name) in declared:
                raise InputError(f"{name!r} is declared twice")
            declared[plain_name(name)] = Var(plain_name(name), _SORTS[plain_name(kind).lower()])
    return declared


def claim(
    conclusion: str,
    given: list[str] | None = None,
    *,
    nat: list[str] | None = None,
    integer: list[str] | None = None,
    real: list[str] | None = None,
    arithmetic: Arithmetic = "real",
    name: str = "claim",
) -> Milestone:
    """A scalar claim as a milestone. Variables are real unless listed as `nat` or `integer`.

    `real` lists variables whose names would be taken for something else, such as E or pi.
    """
    return claim_of(
        conclusion, given or [], nat or [], integer or [], arithmetic, name, real or []
    ).milestone()


def claim_of(
    conclusion: str,
    given: list[str],
    nat: list[str],
    integer: list[str],
    arithmetic: Arithmetic,
    name: str = "claim",
    real: Sequence[str] = (),
) -> Claim:
    kinds: dict[str, str] = {}
    for kind, names in (("nat", nat), ("int", integer), ("real", real)):
        for variable in map(plain_name, names):
            if kinds.setdefault(variable, kind) != kind:
                raise InputError(f"{variable} is given both as {kinds[variable]} and as {kind}")
    loose = Claim(name=name, conclusion=conclusion, hypotheses=given, arithmetic=arithmetic)
    terms = loose.terms([*["--given"] * len(given), "the formula"], _declared(kinds))
    used = dict.fromkeys(variable for term in terms for variable in term.free)
    reject_unknown_keys(kinds, used, "variable")
    return loose.model_copy(
        update={"variables": {variable: kinds.get(variable, "real") for variable in used}}
    )


def claims_in(contents: Any, arithmetic: Arithmetic) -> list[Claim]:
    """`arithmetic` applies where neither the claim nor the file says which."""
    if isinstance(contents, dict) and "conclusion" not in contents:
        reject_unknown_keys(contents, ["claim", "arithmetic"])
        arithmetic, contents = contents.get("arithmetic", arithmetic), contents.get("claim", [])
    entries = contents if isinstance(contents, list) else [contents]
    if not entries:
        raise InputError("it holds no claim")
    claims: dict[str, Claim] = {}
    for number, entry in enumerate(entries, 1):
        with located(f"claim {entry.get('name', number) if isinstance(entry, dict) else number!r}"):
            found = _validated(entry, arithmetic)
            if found.name in claims:
                raise InputError("name: two claims have this name")
            claims[found.name] = found
    return list(claims.values())


def _validated(entry: Any, arithmetic: Arithmetic) -> Claim:
    if not isinstance(entry, dict):
        raise InputError("expected a table with name, variables, hypotheses and conclusion")
    reject_unknown_keys(entry, Claim.model_fields)
    if isinstance(entry.get("hypotheses"), str):
        entry = {**entry, "hypotheses": [entry["hypotheses"]]}
    try:
        found = Claim.model_validate({"arithmetic": arithmetic, **entry})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].lower()}") from None
    if not found.name.strip() or any(
        unicodedata.category(sign) in ("Cc", "Cs", "Zl", "Zp") for sign in found.name
    ):
        raise InputError("name: it must be one line of printable text")
    return found
