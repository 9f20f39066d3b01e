import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from commands import lemmalab
from leans import edit, whole

from lemmalab.lean_bridge.project.blueprint import write_blueprint
from lemmalab.lean_bridge.project.manifest import Status
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.milestone import Collection
from lemmalab.statements.papers.catalogue import collection


def built(project):
    """The dependency graph and the declarations, as the real leanblueprint makes them."""
    plastex = Path(sys.executable).with_name("plastex")
    folder = project / "blueprint"
    run = subprocess.run(
        [plastex, "-c", "plastex.cfg", "web.tex"], cwd=folder / "src", capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "ERROR" not in run.stderr
    assert "unrecognized" not in run.stderr
    return (folder / "web/dep_graph_document.html").read_text(), (folder / "lean_decls").read_text().split()


def test_leanblueprint_builds_a_collection_with_its_names_and_edges(tmp_path):
    lemmalab("blueprint", "convex_a1", "--out", tmp_path)
    graph, declarations = built(tmp_path)
    assert {milestone.full_lean_name for milestone in collection("convex_a1").milestones} <= set(declarations)
    assert '"def:ConvexA1.gridTime" -> "def:ConvexA1.eulerChain"' in graph
    assert '"thm:convex_a1.remark_4_1" -> "thm:convex_a1.theorem_2_2"' in graph
    assert r"\leanok" not in (tmp_path / "blueprint/src/content.tex").read_text()


def test_only_leans_verdict_colours_a_node_and_text_stays_text(tmp_path):
    proved = replace(whole("0 <= n", name="proved"), title=r"50% of $x_1$ ] } \input{none} #1")
    other = whole("n <= n", name="b, {c}")
    project = write_project([proved, other], tmp_path)
    project.manifest.theorems["proved"].status = Status(state="proved")
    project.manifest.save(tmp_path)
    write_blueprint([proved, other], [Collection("paper", milestones=[proved, other])], tmp_path)
    graph, declarations = built(tmp_path)
    assert graph.count("#1CAC78") == 1
    assert declarations == ["Claims.proved", "Claims.b_c"]


def test_a_proof_sketch_outlives_regeneration(tmp_path):
    def write(milestone):
        return write_blueprint([milestone], [Collection("paper", milestones=[milestone])], tmp_path)

    write(whole("n <= 40*n"))
    content = tmp_path / "blueprint/src/content.tex"
    edit(content, "To be written.", "By induction.")
    assert write(whole("n <= 41*n")).notices
    assert "41" in content.read_text()
    assert "By induction." in content.read_text()
