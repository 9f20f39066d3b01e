from pathlib import Path

from lemmalab.browsing import notions


def test_the_manuals_list_is_that_of_the_index():
    page = Path(__file__).parents[1] / "docs" / "notions.md"
    assert page.read_text(encoding="utf-8") == notions() + "\n", "run: lemmalab notions > docs/notions.md"
