"""Group elements, subgroups, ideals, cosets, bijections and homomorphisms."""

from lemmalab.lean_bridge.disproof.values.functions import table
from lemmalab.lean_bridge.disproof.values.writing import (
    Raw,
    Values,
    atom,
    listed,
    name_of,
    writes,
)
from lemmalab.statements.core import sorts
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Term, bare

_DECIDED = "(by decide)"
_LAWS = {
    "Subsemigroup": "mul",
    "Submonoid": "mul one",
    "Subgroup": "mul one inv",
    "AddSubsemigroup": "add",
    "AddSubmonoid": "add zero",
    "AddSubgroup": "add zero neg",
    "Subring": "mul one add zero neg",
    "Ideal": "add zero smul",
}
_OF_TABLE = {
    "Equiv": "Equiv.ofBijective {f} {p}",
    "Function.Embedding": "⟨{f}, {p}⟩",
    "MonoidHom": "⟨⟨{f}, {p}⟩, {p}⟩",
    "AddMonoidHom": "⟨⟨{f}, {p}⟩, {p}⟩",
    "RingHom": "⟨⟨⟨{f}, {p}⟩, {p}⟩, {p}, {p}⟩",
    "MulEquiv": "⟨Equiv.ofBijective {f} {p}, {p}⟩",
    "AddEquiv": "⟨Equiv.ofBijective {f} {p}, {p}⟩",
    "RingEquiv": "⟨Equiv.ofBijective {f} {p}, {p}, {p}⟩",
}
_COSETS = {
    "Subgroup": "QuotientGroup.mk",
    "AddSubgroup": "QuotientAddGroup.mk",
    "Ideal": "Ideal.Quotient.mk _",
}
_TRIVIAL = {"MonoidHom": "1", "AddMonoidHom": "0"}


@writes("Multiplicative")
def _multiplicative(values: Values, sort: Term, raw: Raw) -> str:
    return f"Multiplicative.ofAdd {values.argument(sort.children[0], raw)}"


@writes("DihedralGroup", "QuaternionGroup")
def _by_constructor(_: Values, sort: Term, raw: Raw) -> str:
    return f"{name_of(sort)}.{raw}"


@writes(*_LAWS)
def _closed_set(values: Values, sort: Term, raw: Raw) -> str:
    name, whole = name_of(sort), sort.children[0]
    if isinstance(raw, dict):
        step = values.argument(whole, raw["multiples of"])
        return f"Ideal.span {{{step}}}" if name == "Ideal" else f"AddSubgroup.zmultiples {step}"
    if len(raw) == len(values.elements(whole) or ()):
        return "⊤"
    if len(raw) == 1 and name in ("Subgroup", "AddSubgroup", "Ideal"):
        return "⊥"
    laws = (f"{law}_mem' := by decide" for law in _LAWS[name].split())
    return f"{{ carrier := {{g | g ∈ {values.term(sorts.ListOf(whole), raw)}}}, {', '.join(laws)} }}"


@writes("Units")
def _unit(values: Values, sort: Term, raw: Raw) -> str:
    return f"IsUnit.unit (a := {values.term(sort.children[0], raw)}) ?_"


@writes("HasQuotient.Quotient")
def _coset(values: Values, sort: Term, raw: Raw) -> str:
    whole, part = sort.children
    return f"{_COSETS[name_of(bare(part.sort))]} {values.argument(whole, raw)}"


@writes(*_OF_TABLE)
def _bundled(values: Values, sort: Term, raw: Raw) -> str:
    name, (source, target) = name_of(sort), map(bare, sort.children)
    if source == target and raw in ({"swaps": []}, values.elements(source)):
        return f"{name}.{'id' if name.endswith('Hom') else 'refl'} _"
    if raw == "trivial":
        return _TRIVIAL[name]
    if isinstance(raw, list):
        function = table(values, source, [values.term(target, image) for image in listed(raw)])
        return _OF_TABLE[name].format(f=atom(function), p=_DECIDED)
    if "swaps" in raw:
        swaps = (
            " ".join(["Equiv.swap", *(values.argument(source, x) for x in swap)]) for swap in raw["swaps"]
        )
        whole = " * ".join(reversed(list(swaps)))
        return whole if name == "Equiv" else f"Equiv.toEmbedding ({whole})"
    if name == "RingHom":
        return f"{'Nat' if source == NAT else 'Int'}.castRingHom _"
    return (
        f"{'multiplesHom' if source == NAT else 'zmultiplesHom'} _ {values.argument(target, raw['one to'])}"
    )
