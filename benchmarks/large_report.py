"""How long the report of a Lean project of 2,000 theorems takes to build, open and search."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from lemmalab.reports.site import build_site

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from lean_runs import lean_run  # type: ignore[import-not-found]

THEOREMS = 2000
SEARCH = """words => {
  const box = document.querySelector("input[name=q]");
  box.value = words;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}"""
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def main() -> None:
    run = lean_run(THEOREMS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = time.process_time()
        front = build_site(run, Path(folder))
        print(f"build: {time.process_time() - start:.1f} s of CPU")
        print(f"front page: {front.stat().st_size / 1e6:.1f} MB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        steps = {
            "open": lambda: page.goto(front.as_uri()),
            "search": lambda: page.evaluate(SEARCH, "bound_17"),
            "clear the search": lambda: page.evaluate(SEARCH, ""),
            "sort": lambda: page.evaluate("document.querySelector('[data-sort=verdict] button').click()"),
        }
        before = 0.0
        for name, step in steps.items():
            step()
            page.evaluate(PAINTED)
            metrics = {
                metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]
            }
            print(f"{name}: {metrics['TaskDuration'] - before:.2f} s of CPU on the page's thread")
            before = metrics["TaskDuration"]


if __name__ == "__main__":
    main()
