"""The edits that make a variant: replace a subterm, or drop or weaken a hypothesis."""

from collections.abc import Collection, Mapping, Sequence

from lemmalab.statements.core.arithmetic import coerce
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import IMPLIES, assume
from lemmalab.statements.core.rewriting import rewrite
from lemmalab.statements.core.terms import App, Hypothesis, Operand, Term


def replaced(terms: Sequence[Term], replacements: Mapping[Term, Operand], suffix: str) -> list[Term]:
    """The terms with subterms replaced, also inside their definitions. Each must occur somewhere."""
    if not replacements:
        return list(terms)
    if bare_value := next((str(old) for old in replacements if not isinstance(old, Term)), None):
        raise StatementError(
            f"{bare_value} is not a term: replace real({bare_value}), or a term that holds it"
        )
    unused = set(replacements)
    altered: dict[Definition, Definition] = {}

    def rule(term: Term) -> Term | None:
        if term in replacements:
            unused.discard(term)
            return coerce(replacements[term], term.sort)
        if not (isinstance(term, App) and isinstance(term.head, Definition)):
            return None
        if term.head not in altered:
            body = rewrite(term.head.body, rule)
            altered[term.head] = term.head if body is term.head.body else term.head.altered(body, suffix)
        if altered[term.head] == term.head:
            return None
        return App(altered[term.head], *(rewrite(argument, rule) for argument in term.arguments))

    results = [rewrite(term, rule) for term in terms]
    if unused:
        raise StatementError(f"{', '.join(sorted(map(str, unused)))} does not occur in the statement")
    return results


def dropped(term: Term, names: Collection[str]) -> Term:
    def rule(node: Term) -> Term | None:
        premise = node.children[0] if node.is_a(IMPLIES) else None
        if isinstance(premise, Hypothesis) and premise.name in names:
            return dropped(node.children[1], names)
        return None

    return rewrite(term, rule) if names else term


def weakened(term: Term, conditions: Mapping[str, Term]) -> Term:
    def rule(node: Term) -> Term | None:
        if isinstance(node, Hypothesis) and node.name in conditions:
            return assume(node.name, conditions[node.name], lean=node.binder)
        return None

    return rewrite(term, rule) if conditions else term
