import json

import pytest

from lemmalab.reports.record import Run, load_run
from lemmalab.reports.recording import record_run
from lemmalab.reports.site import build_site
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.arithmetic import real
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import Var
from lemmalab.witnesses.verdicts.results import Result

x = Var("x")


def lemma(factor):
    bound = Definition("K", [x], factor * x**2)
    return Milestone("lemma", given=[x], conclusion=x**2 <= bound(x))


def recorded(*milestones, **options):
    return record_run(milestones, [Result(id=m.id, verdict="supported") for m in milestones], **options)


def test_a_file_of_format_1_goes_on_opening(run, site):
    assert (run.format, run.results[0].id, run.results[0].verdict) == (1, "descent.decay", "refuted")
    assert "The iterates contract" in (site / "milestones/descent-decay.html").read_text()


def test_the_bare_output_of_check_is_enough(tmp_path):
    result = {"id": "a", "verdict": "supported", "instances": 7, "clauses": [], "counterexample": None}
    (tmp_path / "r.json").write_text(json.dumps({"format": 1, "seed": 3, "results": [result]}))
    assert "seed 3" in build_site(load_run(tmp_path / "r.json"), tmp_path / "site").read_text()


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b'{"format": 1, "seed": 0, "resu', "damaged, or not JSON"),
        (b"\xff\x00\xfe", "damaged, or not JSON"),
        (b"[]", "format: missing"),
        (b'{"format": 2, "new": 1}', "format: 2 is newer"),
        (
            b'{"format": 1, "seed": 0, "results": [{"id": "a", "verdict": "fine"}]}',
            "results.0.verdict: damaged",
        ),
    ],
)
def test_a_bad_file_gets_one_clear_message(tmp_path, contents, message):
    (tmp_path / "r.json").write_bytes(contents)
    with pytest.raises(InputError, match=f"r.json: {message}"):
        load_run(tmp_path / "r.json")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.json: cannot be read"):
        load_run(tmp_path / "gone.json")


def test_a_run_survives_its_json():
    run = recorded(lemma(40), targets={"lemma": "my.py:lemma"}, lean_statuses={"lemma": "stated"}, seed=5)
    assert Run.model_validate_json(run.model_dump_json()) == run
    assert (run.statements[0].target, run.statements[0].lean_status) == ("my.py:lemma", "stated")


def test_two_files_with_one_id_keep_their_own_statements():
    first, second = lemma(40), lemma(41)
    files = [Collection("one", milestones=[first]), Collection("two", milestones=[second])]
    run = recorded(first, second, collections=files)
    for statement, factor in zip(run.statements, ("40", "41"), strict=True):
        assert factor in run.definitions[statement.definitions[0]].meaning.claim
        assert factor in statement.lean_file


def test_a_variant_checked_alone_is_still_set_beside_its_parent(tmp_path):
    build_site(recorded(lemma(40).variant("sharper", replacing={real(40): 39})), tmp_path)
    page = (tmp_path / "milestones/lemma-sharper.html").read_text()
    assert '<mn class="differs">40</mn>' in page and '<mn class="differs">39</mn>' in page
