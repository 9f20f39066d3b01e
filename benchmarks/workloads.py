"""Inputs of any size for every command, drawn afresh for each seed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import lemmalab


@dataclass(frozen=True)
class Job:
    """The same work, asked of the command and of its function."""

    words: list[str]
    call: Callable[[], object]


Maker = Callable[[int, Random, Path], Job]

_PAPER_HEAD = """from lemmalab import NAT, Definition, Milestone, Sum, Var, assume, clause, exp, log, sqrt
x, y, n, k = Var("x"), Var("y"), Var("n", NAT), Var("k", NAT)
given = [x, y, n, assume("x_pos", 0 < x), assume("y_pos", 0 < y)]
"""
_LEMMA = """gap_{i} = Definition("gap_{i}", [x, y], {a} * x + {b} * y)
lemma_{i} = Milestone(
    "paper.lemma_{i}", title="Lemma {i}", given=given, depends_on={uses}, conclusion=clause("bound", {bound})
)
"""
_BOUNDS = (
    "2 * sqrt({a} * {b} * x * y) <= gap_{i}(x, y)",
    "log(1 + gap_{i}(x, y)) <= {a} * x + {b} * y",
    "1 + n * gap_{i}(x, y) <= exp(n * ({a} * x + {b} * y))",
    "gap_{i}(x, y) ** 2 <= ({a}**2 + {b}**2) * (x**2 + y**2)",
)
_CLAIMS = (
    "(1 + x)**n >= 1 + n*x*{a}/{b}",
    "{a}*x/({a} + y) + y/({b} + x) >= Min(x, y)/({a} + {b} + x + y)",
    "log({a} + x) - log({a} + y) <= Abs(x - y)/{b}",
    "Sum(1/(k + {a})**2, (k, 1, n)) <= 1/{b}",
    "floor({a}*x) + floor({b}*y) <= floor({a}*x + {b}*y)",
)


def _paper(size: int, rng: Random, folder: Path) -> str:
    """True lemmas, each with a definition and up to two earlier lemmas under it."""
    texts = [_PAPER_HEAD]
    for index in range(size):
        numbers = {"i": index, "a": rng.randint(2, 99), "b": rng.randint(2, 99)}
        uses = [f"paper.lemma_{used}" for used in rng.sample(range(index), min(index, 2))]
        texts.append(_LEMMA.format(uses=uses, bound=rng.choice(_BOUNDS).format(**numbers), **numbers))
    (folder / "paper.py").write_text("".join(texts))
    return str(folder / "paper.py")


def _saved(contents: Any, folder: Path) -> str:
    (folder / "input.json").write_text(json.dumps(contents))
    return str(folder / "input.json")


def _listing(size: int, rng: Random, folder: Path) -> Job:
    paper = _paper(size, rng, folder)
    return Job(["list", paper], lambda: lemmalab.milestones(paper))


def _showing(size: int, rng: Random, folder: Path) -> Job:
    name = f"{_paper(size, rng, folder)}:paper.lemma_{size - 1}"
    return Job(["show", name, "--as", "lean"], lambda: lemmalab.show(name, "lean"))


def _writing(command: str) -> Maker:
    def make(size: int, rng: Random, folder: Path) -> Job:
        paper, out = _paper(size, rng, folder), folder / "out"
        words, options = (["--no-check"], {"check": False}) if command == "lean" else ([], {})
        function = getattr(lemmalab, command)
        return Job([command, paper, "--out", str(out), *words], lambda: function(paper, out=out, **options))

    return make


def _reporting(size: int, rng: Random, folder: Path) -> Job:
    lemmalab.run(_paper(size, rng, folder), out=folder, effort=0.1)
    results, out = folder / "results.json", folder / "out"
    return Job(["report", str(results), "--out", str(out)], lambda: lemmalab.report(results, out=out))


def _checking(size: int, rng: Random, folder: Path) -> Job:
    """Some of the claims are true and some false, as their numbers fall."""
    claims = [
        {
            "name": f"claim_{index}",
            "variables": {"x": "real", "y": "real", "n": "nat"},
            "hypotheses": ["x > 0", "y > 0"],
            "conclusion": rng.choice(_CLAIMS).format(a=rng.randint(1, 40), b=rng.randint(1, 40)),
        }
        for index in range(size)
    ]
    file = _saved(claims, folder)
    return Job(["check", file], lambda: lemmalab.run(file))


def _trying(size: int, rng: Random, _: Path) -> Job:
    """Cauchy–Schwarz with weights."""
    weights = {f"y{index}": rng.randint(1, 9) for index in range(size)}
    total, squares = (" + ".join(f"{w}*{y}{power}" for y, w in weights.items()) for power in ("", "**2"))
    formula, given = f"({total})**2 <= {sum(weights.values())}*({squares})", [f"{y} > 0" for y in weights]
    words = ["try", formula, *(f"--given={text}" for text in given)]
    return Job(words, lambda: lemmalab.check(lemmalab.claim(formula, given)))


def _evaluating(name: str, clause: str, instance: Callable[[int, Random], dict[str, Any]]) -> Maker:
    def make(size: int, rng: Random, folder: Path) -> Job:
        file = _saved(instance(size, rng), folder)
        words = ["eval", name, file, "--clause", clause]
        return Job(words, lambda: lemmalab.evaluate(name, file, clause=clause))

    return make


def _dense_drift(size: int, rng: Random) -> dict[str, Any]:
    rows = [
        f"-x{row + 1}" + "".join(f" + {rng.randint(-9, 9)}*x{at + 1}/{40 * size}" for at in range(size))
        for row in range(size)
    ]
    return {"b": rows, "sigma": 1, "gamma": "1/8", "x": [rng.randint(-9, 9) for _ in rows], "n": 20}


def _multilevel(size: int, rng: Random) -> dict[str, Any]:
    horizons = [f"{100 * size}/{2**level}" for level in range(4)]
    drift = f"-x1 - tanh(x1)/{rng.randint(2, 9)}"
    keys = {"gamma0": "1/4", "R": 3, "tau": "1/2", "horizons": horizons}
    return {"b": [drift], "sigma": [["1"]], "f": "sqrt(1 + x1**2)", "x0": [1], **keys}


def _queue(size: int, rng: Random) -> dict[str, Any]:
    service = {"p": [1], "v": [1], "P": [[0]], "sigma": [[1]]}
    return {"alpha": f"{rng.randint(3, 30)}/10", "beta": 1, **service, "eta": f"1/{size}", "varsigma": "1/10"}


def _renyi(size: int, rng: Random) -> dict[str, Any]:
    potential = " + ".join(f"{rng.choice([1, 2, 4])}*x{index + 1}**2/8" for index in range(size))
    points = {"x0": [0] * size, "xp": [0] * size}
    return {"f": potential, "eta": f"1/{100 * size}", "beta": 1, "B": "1/2", "ell": 2, **points}


def _estimating(size: int, rng: Random, folder: Path) -> Job:
    """A ring of double wells, each tied to the next."""
    wells = [
        f"(x{i + 1}^2 - {rng.randint(1, 9)}/10)^2/4 + (x{i + 1} - x{(i + 1) % size + 1})^2/4"
        for i in range(size)
    ]
    file = _saved({"U": " + ".join(wells), "f": ["x1^2", "x1 > 1"]}, folder)
    return Job(["estimate", file, "--eps", "1e-3"], lambda: lemmalab.estimate(file, eps=1e-3))


def _sampling(size: int, rng: Random, folder: Path) -> Job:
    potential = " + ".join(f"cos({rng.randint(1, 9)}*x{index + 1}/9)" for index in range(5))
    file = _saved({"f": potential, "eta": "1/100", "B": "1/2", "x0": [0] * 5, "xp": [0] * 5}, folder)
    words = ["sample", file, "-n", str(size), "--out", str(folder / "points.npy")]
    return Job(words, lambda: lemmalab.sample(file, size))


# name: (what the size counts, a small size and the usual one, the maker)
WORKLOADS: dict[str, tuple[str, tuple[int, int], Maker]] = {
    "list": ("milestones", (3, 50), _listing),
    "show": ("milestones", (3, 50), _showing),
    "lean": ("milestones", (3, 50), _writing("lean")),
    "blueprint": ("milestones", (3, 50), _writing("blueprint")),
    "run": ("milestones", (3, 50), _writing("run")),
    "report": ("milestones", (3, 50), _reporting),
    "check": ("claims", (3, 25), _checking),
    "try": ("variables", (2, 5), _trying),
    "eval-langevin": (
        "dimensions",
        (2, 10),
        _evaluating("convex_a1.lemma_5_1_ii", "w2_contraction", _dense_drift),
    ),
    "eval-multilevel": (
        "hundreds of T₀",
        (1, 10),
        _evaluating("general.display_32", "variance_split", _multilevel),
    ),
    "eval-queue": ("1/η", (4, 32), _evaluating("queue.theorem_1_2_i", "wasserstein", _queue)),
    "eval-renyi": ("dimensions", (1, 10), _evaluating("renyi.clipped_renyi_comparison", "forward", _renyi)),
    "estimate": ("dimensions", (2, 20), _estimating),
    "sample": ("points", (1000, 10**6), _sampling),
}
