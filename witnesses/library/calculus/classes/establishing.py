"""Establish a hypothesis through its trait: by the class of an interpolant, or by calculus on a formula."""

from lemmalab.statements.core import logic
from lemmalab.statements.core.terms import App, Term
from lemmalab.statements.mathlib import linear, sets
from lemmalab.statements.mathlib.calculus import convexity
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.meanings import form
from lemmalab.witnesses.grounding.propositions import Prop, both, leaning, unknown
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.calculus.classes.interpolants import Interpolant
from lemmalab.witnesses.library.calculus.classes.reading import trait_of
from lemmalab.witnesses.library.calculus.classes.traits import HAS_TRAIT, Trait
from lemmalab.witnesses.library.calculus.maps import is_real_space, is_round
from lemmalab.witnesses.symbolic.nodes import Node

BEYOND_ITS_CLASS = "the class of an interpolating function does not show it"


@form(HAS_TRAIT)
def _has_trait(term: App) -> Code:
    trait = trait_of(term)
    assert trait is not None
    function, space = compiled(trait.function), compiled(trait.function.sort.children[0])
    as_stated, proviso, named = compiled(term.arguments[0]), compiled(trait.proviso), _in_named_notions(trait)
    is_regular = compiled(linear.Differentiable(trait.function) if trait.order > 0 else logic.TRUE)

    def truth(bindings: Bindings) -> Prop:
        if isinstance(value := function(bindings), Interpolant):
            claim = value.has(trait, lambda part: compiled(part)(bindings))
            claim = claim is not False and both(claim, proviso(bindings))
            return unknown(BEYOND_ITS_CLASS) if claim is False else claim
        is_euclidean = is_real_space(space(bindings)) and is_round(space(bindings))
        if named is not None and is_euclidean and is_regular(bindings) is True:
            same: Prop = compiled(named)(bindings)
            is_stuck = isinstance(same, Node) and current().is_closed(same) and leaning(same) is None
            if not is_stuck and proviso(bindings) is not False:
                return same
        holds: Prop = as_stated(bindings)
        return holds

    return truth


def _in_named_notions(trait: Trait) -> Term | None:
    """What an inequality about all points comes to, which is far easier to decide."""
    function, everywhere = trait.function, sets.everything(trait.function.sort.children[0])
    claims = []
    if trait.floor is not None:
        claims.append(convexity.StrongConvexOn(everywhere, trait.floor, function))
    if trait.ceiling is not None:
        claims.append(convexity.StrongConcaveOn(everywhere, -trait.ceiling, function))
    if trait.centre is not None:
        is_extreme = convexity.IsMinOn if trait.side > 0 else convexity.IsMaxOn
        claims.append(is_extreme(function, everywhere, trait.centre))
    return (
        logic.And(trait.proviso, *claims)
        if claims and trait.is_spelt_out and trait.order <= 1 and not trait.is_local
        else None
    )
