"""The reader, on recorded exports."""

import json
import pickle

import pytest
from recorded import export_of, statements

from lemmalab import check, evaluate
from lemmalab.inputs.sources import PythonSource, TheoremSource
from lemmalab.lean_bridge.printing.library import Library
from lemmalab.lean_bridge.reading.theorems import read_theorem
from lemmalab.statements.syntax.latex import latex
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search import checking
from lemmalab.witnesses.verdicts.settings import Settings

FALSE = "truncated cast_late Series.fib_le partly_unknown width pick_pos count_pos in_subtype composed"
TRUE = """halves Series.total_eq Series.halvings_le with_section local_notation weight_le swap_fst with_proof
    own_plus shadowed"""
TRUTHS = [
    *(("Core", name, "refuted") for name in FALSE.split()),
    *(("Core", name, "supported") for name in TRUE.split()),
    *(("Data", name, "refuted") for name in export_of("Data")[0] if name.endswith("_false")),
    *(("Data", name, "supported") for name in export_of("Data")[0] if name.endswith("_true")),
]


@pytest.mark.parametrize(("file", "name", "verdict"), TRUTHS)
def test_the_verdict_is_that_of_the_lean_statement(file, name, verdict):
    milestone = statements(file)[name].milestone
    result = check(milestone, effort=0.1 if verdict == "supported" else 1)
    assert result.verdict == verdict
    if result.counterexample:
        replay = evaluate(milestone, json.loads(json.dumps(result.counterexample.instance)))
        assert replay.admissible
        assert any(clause.holds is False for clause in replay.clauses)


def test_a_local_instance_makes_its_operator_opaque():
    reading = statements("Core")["local_plus"]
    assert reading.unknown == ["swapped"]
    assert check(reading.milestone).verdict == "inconclusive"


@pytest.mark.parametrize("name", export_of("Pitfalls")[0])
def test_a_true_statement_is_not_misread(name):
    reading = statements("Pitfalls")[name]
    assert "could not be read" not in str(reading.milestone.statement)
    assert check(reading.milestone, effort=0.05).verdict in ("supported", "inconclusive")


def test_a_fault_in_reading_costs_only_that_theorem():
    theorems, constants = export_of("Core")
    damaged = theorems["truncated"] | {"body": 10**6}
    result = check(read_theorem(damaged, constants, "damaged").milestone)
    assert result.verdict == "inconclusive"
    assert "could not be read" in result.clauses[0].note


def test_what_has_no_meaning_is_named():
    assert statements("Core")["partly_unknown"].unknown == ["mystery", "unfinished"]


def test_a_choice_among_several_values_is_not_guessed():
    assert check(statements("Data")["choice_unknown"].milestone, effort=0.1).verdict == "inconclusive"


def test_names_and_docstrings_are_kept():
    assert statements("Core")["truncated"].milestone.summary == "Subtraction stops at zero."
    assert list(statements("Core")["with_section"].milestone.hypotheses) == ["hk", "h_1"]
    assert export_of("Core")[0]["truncated"]["position"] == [2, 8]


@pytest.mark.parametrize("file", ["Core", "Data"])
def test_every_statement_can_be_shown(file):
    for name, reading in statements(file).items():
        assert latex(reading.milestone.statement)
        assert name.rpartition(".")[2] in Library().theorem(reading.milestone).code


def source_of(name, witness=None):
    theorems, constants = export_of("Core")
    source = TheoremSource(name, json.dumps([theorems[name], constants]), witness)
    return pickle.loads(pickle.dumps(source))


def test_a_worker_reads_the_same_statement_without_lean():
    [milestone] = source_of("width").collection().milestones
    assert milestone.statement == statements("Core")["width"].milestone.statement


@pytest.mark.parametrize(("value", "verdict"), [("n", "supported"), ("n * n", "refuted")])
def test_a_witness_gives_a_lean_constant_its_meaning_by_name(tmp_path, value, verdict):
    file = tmp_path / "rules.py"
    file.write_text(
        "from lemmalab import NAT, Notion, Var, Witness\n"
        "n = Var('n', NAT)\n"
        "witness = Witness()\n"
        f"witness.value(Notion('mystery', [n], NAT)(n))(lambda n: {value})\n"
    )
    source = source_of("witnessed", PythonSource.read(file))
    subject = Subject(source.collection().milestones[0], source.witness())
    assert checking.check(subject, Settings(effort=0.1)).verdict == verdict
