"""The site, from results that were stored."""

from pathlib import Path

from lemmalab.lean_bridge.project.manifest import FILE_NAME
from lemmalab.lean_bridge.project.statuses import stored_states
from lemmalab.reports.record import load_run
from lemmalab.reports.site import build_site


def report(results: Path | str, *, out: Path | str) -> Path:
    """Build the site of a results.json in `out`, and return its front page."""
    stored, project = load_run(Path(results)), Path(results).parent / "lean"
    if (project / FILE_NAME).is_file():
        # Lean may have spoken, or a proof may have changed, since the results were written.
        states = stored_states(project, {s.id: s.lean_digest for s in stored.statements})
        for statement in stored.statements:
            statement.lean_status = states.get(statement.id, "unchecked")
    return build_site(stored, Path(out))
