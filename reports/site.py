"""Build the static site from a run."""

from pathlib import Path

from lemmalab.reports.folder import SiteFolder
from lemmalab.reports.record import Run
from lemmalab.statements.core.files import digest


def build_site(run: Run, out: Path) -> Path:
    """Write the site into `out` and return its front page. A site that is up to date is left alone."""
    folder, source = SiteFolder(out), _source(run)
    if not folder.is_current(source):
        from lemmalab.reports.pages import site_files

        folder.update(site_files(run), source)
    return out / "index.html"


def _source(run: Run) -> str:
    """A digest of all that the bytes of the site depend on."""
    package = Path(__file__).parent
    code = sorted(path for pattern in ("*.py", "templates/*", "static/*") for path in package.glob(pattern))
    return digest(run.model_dump_json(), *(path.read_bytes() for path in code))
