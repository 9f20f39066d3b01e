"""Check a milestone from start to finish."""

from collections.abc import Sequence

from flint import ctx

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.collector import collecting_seldom
from lemmalab.statements.core.logic import EXISTS
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, bare
from lemmalab.statements.mathlib.discrete import divisibility
from lemmalab.statements.mathlib.discrete.whole_numbers import digits
from lemmalab.witnesses.domains.sequences import has_sequence
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.witness import Family, Witness
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.grounding.meanings import expansion_of
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.search.families import FamilySearch
from lemmalab.witnesses.search.grounded.engine import grouped, search_grounded, whole_of
from lemmalab.witnesses.search.growth.climbs import ascend
from lemmalab.witnesses.search.growth.engine import has_growth, is_beyond_algebra, judge_growth
from lemmalab.witnesses.search.scalar.engine import explore, find_conflict, prove
from lemmalab.witnesses.search.slack import Slack
from lemmalab.witnesses.search.sweeps import plot_of
from lemmalab.witnesses.search.tidying import tidy
from lemmalab.witnesses.symbolic.records import adopt
from lemmalab.witnesses.verdicts.dropped import is_about_numbers
from lemmalab.witnesses.verdicts.inquiry import Inquiry
from lemmalab.witnesses.verdicts.results import Result
from lemmalab.witnesses.verdicts.settings import Settings

_ARITHMETICAL = (divisibility.divides, divisibility.Prime, divisibility.ModEq, divisibility.IntModEq, digits)
_BESIDE_A_FAMILY = 0.3
"""The share of the usual effort."""


@collecting_seldom()
def check(subject: Subject, settings: Settings | None = None, *, is_shown: bool = True) -> Result:
    """Search with the witness's families, and from the statement alone wherever that can be done.

    A result that nobody `is_shown` needs no plots, and no short counterexample.
    """
    adopt(subject.witness.functions)
    inquiry = Inquiry(subject, settings or Settings())
    with ctx.workprec(Effort().precision):
        families = subject.witness.families_of(subject.milestone)
        if not families:
            _search_text(inquiry, explore(inquiry))
        if families:
            _search_families(inquiry, families, shrinks=is_shown)
            _search_text_too(inquiry)
            _ask_whether_any_value_serves(inquiry)
            _doubt_what_no_family_breaks(inquiry)
        sweeps = subject.witness.sweeps_of(subject.milestone) if is_shown else []
        plots = (plot_of(sweep, inquiry) for sweep in sweeps)
        inquiry.plots = [plot for plot in plots if plot is not None]
        if families and is_shown:
            tidy(inquiry)
        return inquiry.result()


def _search_text(inquiry: Inquiry, obligations: Sequence[Obligation]) -> None:
    groups = grouped(obligations)
    share = 1 / max(1, len(groups)) ** 0.6
    for whole, parts in groups.items():
        if any(e.refutation for o, e in inquiry.evidence.items() if o.label == parts[0].label):
            continue
        if is_beyond_algebra(parts):
            judge_growth(inquiry, parts, None)
            continue
        is_growing = any(map(has_growth, parts)) and not (_is_about_a_tail(whole) or _is_arithmetical(whole))
        coverage = search_grounded(inquiry, whole, parts, share / (1 + is_growing))
        evidences = [inquiry.evidence[part] for part in parts]
        if is_growing and not any(e.refutation or e.proof or e.conflict for e in evidences):
            judge_growth(inquiry, parts, coverage)
        elif is_growing and all(e.proof for e in evidences) and any(part.constants for part in parts):
            # It is shown that some constant serves, but the least one is still worth reporting.
            judge_growth(inquiry, parts, coverage)
            for evidence in evidences:
                evidence.suspicion = None


def _is_arithmetical(whole: Obligation) -> bool:
    """An ∃ whose divisors or digits matter is no bound, and a large value does not serve it."""
    claim = bare(whole.claim)
    if not claim.is_a(EXISTS):
        return False
    function = as_lambda(claim.children[0])
    parts = (part for part in function.body.subterms() if part.is_a(*_ARITHMETICAL))
    return any(function.variable.name in part.free for part in parts)


def _is_about_a_tail(whole: Obligation) -> bool:
    """An ∃ that spells out a bound or a limit of a sequence is decided on each instance by its expansion."""
    claim = bare(whole.claim)
    return isinstance(claim, App) and expansion_of(claim) is not None and has_sequence(goal_of(whole))


def _search_text_too(inquiry: Inquiry) -> None:
    """A family may leave out what breaks a statement. Of this search only such findings are kept."""
    subject = inquiry.subject
    standing = [
        o for o, evidence in inquiry.evidence.items() if not evidence.proof and _needs_no_rule(subject, o)
    ]
    if not standing or inquiry.looks_false:
        return
    witness = Witness()
    witness.functions = subject.witness.functions
    blind = inquiry.beside(Subject(subject.milestone, witness), standing, _BESIDE_A_FAMILY)
    _search_text(blind, explore(blind))
    for obligation, found in blind.evidence.items():
        evidence = inquiry.evidence[obligation]
        evidence.refutation, evidence.suspicion = found.refutation, found.suspicion


def _ask_whether_any_value_serves(inquiry: Inquiry) -> None:
    """Where the witness's values for an ∃ fail, the statement is false only if all others do too."""
    trials = (evidence.suspicion[1] for evidence in inquiry.evidence.values() if evidence.suspicion)
    failed = [trial.obligation for trial in trials if trial is not None and trial.violates and trial.produced]
    for whole, parts in grouped(failed).items():
        blind = inquiry.beside(Subject(inquiry.subject.milestone), parts, _BESIDE_A_FAMILY)
        search_grounded(blind, whole, parts, 1)
        for part in parts:
            inquiry.evidence[part].refutation = (
                inquiry.evidence[part].refutation or blind.evidence[part].refutation
            )


def _doubt_what_no_family_breaks(inquiry: Inquiry) -> None:
    """The search takes numbers past a dropped hypothesis. It has only the family's functions and measures."""
    kept = inquiry.subject.milestone.hypotheses
    names = [h.name for h in inquiry.dropped if h.name not in kept and not is_about_numbers(h)]
    for evidence in inquiry.evidence.values() if names and not inquiry.broke_dropped else ():
        evidence.doubt = evidence.doubt or f"no instance was found that breaks {', '.join(names)}"


def _needs_no_rule(subject: Subject, obligation: Obligation) -> bool:
    whole = whole_of(obligation)
    return subject.is_in_library(whole) and not any(
        map(subject.witness.bears_on, (whole.claim, *whole.hypotheses))
    )


def _search_families(inquiry: Inquiry, families: Sequence[Family], *, shrinks: bool) -> None:
    """The cheap ones go first, as what they find spares the others their work."""
    searches = [FamilySearch(inquiry, family, index) for index, family in enumerate(families)]
    cheap = [search for search in searches if not search.is_dear] or searches
    slack = Slack(inquiry.subject)
    for search in cheap:
        search.sample()
    _prove_what_stands(inquiry)
    for search in [*cheap, *(search for search in searches if search not in cheap)]:
        if search not in cheap:
            search.sample()
        search.try_freed_values()
        ascend(search, slack)
        for obligation in search.obligations if shrinks else ():
            search.shrink(obligation)
    for obligation, evidence in inquiry.evidence.items():
        evidence.rates = slack.rates(obligation)


def _prove_what_stands(inquiry: Inquiry) -> None:
    for obligation, evidence in inquiry.evidence.items():
        if evidence.has_no_instance and not evidence.conflict and not inquiry.out_of_time:
            evidence.conflict = find_conflict(obligation)
        if evidence.refutation is None and evidence.suspicion is None and not inquiry.out_of_time:
            proofs = (prover(obligation) for prover in (*inquiry.subject.witness.provers, prove))
            evidence.proof = evidence.proof or next(filter(None, proofs), None)
