"""One false lemma for each method of proof that needs Mathlib. This takes minutes."""

from pathlib import Path

from lemmalab import skeletons
from lemmalab.lean_bridge.disproof.helpers import helpers_for
from lemmalab.lean_bridge.templating import static_text
from tests.support.leans import elaborated, needs_mathlib

pytestmark = needs_mathlib

SOURCE = Path(__file__).with_name("Applied.lean")


def test_every_helper_elaborates(tmp_path):
    text = "\n\n".join(["import Mathlib", *helpers_for(static_text("Helpers.lean"))])
    assert elaborated(tmp_path, text).problems == []


def test_each_lemma_is_disproved(tmp_path):
    found = skeletons.lean(SOURCE, out=tmp_path, verify=True, jobs=1).disproofs
    assert len(found) == SOURCE.read_text().count("theorem ")
    assert {disproof.id: disproof.messages for disproof in found if not disproof.went_through} == {}
