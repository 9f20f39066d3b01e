"""Dependency graphs. Graphviz places the nodes, and the template `graph.html` draws them."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from pygraphviz import AGraph

from lemmalab.reports.entries import Entry, Group

LARGEST_GRAPH = 400
_NEAREST_USED, _NEAREST_USERS = 16, 8
_POINTS_PER_INCH = 72
_CHARACTER, _MARKS, _HEIGHT, _MARGIN = 7.3, 36, 30, 5
_PAGE_WIDTH, _COLUMN_WIDTH = 1250, 900
_LONGEST_CAPTION = 32


class Node(NamedTuple):
    entry: Entry
    caption: str
    x: float
    y: float
    width: float
    height: float = _HEIGHT


class Edge(NamedTuple):
    path: str
    repairs: bool


class Graph(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    edges: list[Edge]


def collection_graph(group: Group) -> Graph | None:
    """Variants appear only where they repair something or are used. A list with no arrows is no graph."""
    repairs = {entry.repair for entry in group.entries}
    shown = [e for e in group.entries if e.parent is None or e.used_by or e.is_finding or e in repairs]
    outside = [used for entry in shown for used in _drawn_uses(entry)]
    return _laid_out(list(dict.fromkeys([*shown, *outside])), group, _PAGE_WIDTH)


def neighbourhood_graph(entry: Entry) -> Graph | None:
    used = islice(entry.reachable("uses"), _NEAREST_USED)
    users = islice((user for user in entry.used_by if user.suffix in ("", "corrected")), _NEAREST_USERS)
    repair = [entry.repair] if entry.repair else []
    shown = dict.fromkeys([entry, *used, *entry.repairs_below[-_NEAREST_USERS:], *users, *repair])
    return _laid_out(list(shown), entry.group, _COLUMN_WIDTH)


def _drawn_uses(entry: Entry) -> list[Entry]:
    """What may be true stands on the repairs, so that the sound route is unbroken."""
    return entry.uses if entry.looks_false else entry.route


def _laid_out(entries: Sequence[Entry], group: Group, room: int) -> Graph | None:
    """Left to right if that fits the room, and otherwise whichever way is narrower."""
    numbers = {entry: index for index, entry in enumerate(entries)}
    arrows = {
        (numbers[used], numbers[e]): False for e in entries for used in _drawn_uses(e) if used in numbers
    }
    arrows |= {
        (numbers[e], numbers[e.repair]): True for e in entries if e.repair is not None and e.repair in numbers
    }
    if not arrows or len(entries) > LARGEST_GRAPH:
        return None
    across = _placed(entries, group, arrows, "LR")
    return (
        across
        if across.width <= room
        else min(across, _placed(entries, group, arrows, "TB"), key=lambda g: g.width)
    )


def _placed(
    entries: Sequence[Entry], group: Group, arrows: Mapping[tuple[int, int], bool], way: str
) -> Graph:
    captions = [_caption(entry, group) for entry in entries]
    widths = [
        round(_CHARACTER * (len(caption) + 2 * bool(entry.refuted_below)) + _MARKS)
        for entry, caption in zip(entries, captions, strict=True)
    ]
    graph = AGraph(directed=True, rankdir=way, nodesep=0.18, ranksep=0.36, nslimit=4, mclimit=0.5)
    graph.node_attr.update(shape="box", fixedsize="true", label="", height=_HEIGHT / _POINTS_PER_INCH)
    graph.edge_attr.update(arrowsize=0.6)
    for index, width in enumerate(widths):
        graph.add_node(index, width=width / _POINTS_PER_INCH)
    graph.add_edges_from(arrows)
    graph.layout("dot")
    *_, right, height = map(float, graph.graph_attr["bb"].split(","))
    nodes = []
    for index, entry in enumerate(entries):
        x, y = _point(graph.get_node(index).attr["pos"], height)
        nodes.append(
            Node(entry, captions[index], round(x - widths[index] / 2, 1), y - _HEIGHT / 2, widths[index])
        )
    edges = [
        Edge(_path(graph.get_edge(*ends).attr["pos"], height), repairs) for ends, repairs in arrows.items()
    ]
    return Graph(round(right) + 2 * _MARGIN, round(height) + 2 * _MARGIN, nodes, edges)


def _caption(entry: Entry, group: Group) -> str:
    name = entry.short_id if entry.group is group else entry.id
    half = _LONGEST_CAPTION // 2
    return name if len(name) <= _LONGEST_CAPTION else f"{name[:half]}…{name[1 - half :]}"


def _point(text: str, height: float) -> tuple[int, int]:
    """Graphviz's y runs upwards."""
    x, y = map(float, text.split(",")[-2:])
    return round(x) + _MARGIN, round(height - y) + _MARGIN


def _path(spline: str, height: float) -> str:
    """Graphviz gives the arrow's tip as `e,x,y`, then the control points of cubic Bézier curves."""
    tip, start, *controls = ("{},{}".format(*_point(text, height)) for text in spline.split())
    return f"M{start}C{' '.join(controls)}L{tip}"
