import pytest

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def shown(page):
    return page.locator("table.milestones tbody tr:visible td code").all_inner_texts()


def assert_fits(page, path):
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    for width in (390, 1440):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(OVERFLOW) == 0, (path.name, width)


@pytest.fixture
def front(page, site):
    page.goto((site / "index.html").as_uri())
    return page


def test_no_page_overflows_sideways(page, site):
    for path in site.rglob("*.html"):
        assert_fits(page, path)


def test_the_largest_pages_of_the_catalogue_fit_a_phone(page, catalogue_site):
    by_size = sorted(catalogue_site.glob("milestones/*.html"), key=lambda path: path.stat().st_size)
    for path in (catalogue_site / "index.html", *catalogue_site.glob("collections/*"), *by_size[-40::8]):
        assert_fits(page, path)


def test_search_finds_words_of_titles_and_summaries(front):
    front.keyboard.press("/")
    front.keyboard.type("FLOW uniformly")
    assert shown(front) == ["descent.error"]
    assert front.locator("output").inner_text() == "1 of 7"


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"verdict": "refuted", "kind": "milestone"}, ["descent.decay"]),
        ({"tightness": "tight"}, ["descent.bounded"]),
        ({"grade": "none"}, ["descent.empty"]),
        ({"lean": "proved"}, []),
    ],
)
def test_filters_narrow_the_table(front, choices, expected):
    for name, value in choices.items():
        front.select_option(f"select[name={name}]", value)
    assert shown(front) == expected


def test_the_address_can_set_a_filter(page, site):
    page.goto((site / "index.html").as_uri() + "?verdict=supported&q=stability")
    assert shown(page) == ["descent.bounded"]


def test_sorting_by_ratio_keeps_the_unrated_last(front):
    front.get_by_role("button", name="Worst ratio").press("Enter")
    assert shown(front)[0] == "descent.bounded.without_step_bound"
    front.get_by_role("button", name="Worst ratio").press("Enter")
    assert shown(front)[0] == "descent.decay.corrected"
    assert set(shown(front)[-2:]) == {"descent.error", "descent.empty"}


def test_a_node_of_the_graph_opens_its_milestone(front):
    front.get_by_role("link", name="Notes on descent").click()
    assert front.locator(".node.tainted").count() == 1
    front.locator(".node.refuted").click()
    assert front.locator("h1").inner_text() == "Lemma 1: decay"
    front.locator(".node.tainted").press("Enter")
    front.wait_for_url("**/descent-error.html")


def test_a_constant_links_to_its_definition(page, site):
    page.goto((site / "milestones/descent-decay.html").as_uri())
    page.locator(".theorem a[href='#def-iterate'] math").click()
    assert "After n steps." in page.locator(":target").inner_text()


def test_copying_gives_the_exact_lean(page, site, run):
    page.goto((site / "milestones/descent-decay.html").as_uri())
    page.get_by_role("button", name="Copy the Lean statement").click()
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == run.statements[0].lean


def test_the_shipped_font_loads(front):
    assert front.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == [
        "loaded"
    ]


def test_the_dark_theme_is_for_screens_only(front):
    def paper(**media):
        front.emulate_media(**media)
        return front.evaluate("getComputedStyle(document.body).backgroundColor")

    assert paper(color_scheme="dark") != paper(color_scheme="light")
    assert paper(color_scheme="dark", media="print") == "rgb(255, 255, 255)"
    assert not front.locator("form.filters").is_visible()


def test_the_table_reads_without_scripts(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())
    assert len(shown(page)) == 7
    assert not page.locator("form.filters").is_visible()
