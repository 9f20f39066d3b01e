import shutil
from pathlib import Path

import pytest
from browsers import ChromiumTab, firefox_tab
from playwright.sync_api import sync_playwright

from lemmalab.reports.record import Run, load_run
from lemmalab.reports.recording import record_run
from lemmalab.reports.site import build_site
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection
from lemmalab.witnesses.verdicts.results import Result

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def stored():
    """What `lemmalab check paper.py --ablate --json` gave in format 1. It must go on opening as it is."""
    return Path(__file__).with_name("format_1.json")


@pytest.fixture
def run(stored) -> Run:
    return load_run(stored)


@pytest.fixture(scope="session")
def site(stored, tmp_path_factory):
    return build_site(load_run(stored), tmp_path_factory.mktemp("site")).parent


@pytest.fixture(scope="session")
def catalogue_run():
    """Every statement of the catalogue, with the verdict that it is declared to have and no evidence."""
    collections = [collection(name) for name in COLLECTION_NAMES]
    milestones = [milestone for found in collections for milestone in found.milestones]
    results = [Result(id=m.id, verdict="supported" if m.expected else "refuted") for m in milestones]
    return record_run(milestones, results, collections=collections)


@pytest.fixture(scope="session")
def catalogue_site(catalogue_run, tmp_path_factory):
    return build_site(catalogue_run, tmp_path_factory.mktemp("catalogue")).parent


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that fails its test on any console error, or any request that is not for a file."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url)
    )
    yield page
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("firefox is not on PATH")
    with firefox_tab(program, tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """A test that takes this runs in both browsers, on a screen 1280 px wide."""
    is_firefox = request.param == "firefox"
    opened = (
        request.getfixturevalue("firefox") if is_firefox else ChromiumTab(request.getfixturevalue("page"))
    )
    opened.resize(1280)
    return opened


@pytest.fixture
def built(tmp_path):
    """The site of a run."""
    return lambda run: build_site(run, tmp_path / "site").parent
