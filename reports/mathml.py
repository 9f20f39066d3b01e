"""LaTeX as MathML, with working links, and in pieces that wrap on a narrow screen."""

import html
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import math_core
from markupsafe import Markup

from lemmalab.statements.syntax.latex_links import LINK

_CONVERTER = math_core.LatexToMathML(allow_unreliable_rendering=True)
_HTML_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;)[A-Za-z]+;")
_RELATIONS, _TERMS = set("≤<≥>=≠⇒⇔:"), set("+−")
_FENCES = set("()[]{}‖|⟨⟩⌊⌋⌈⌉\u2061")
_CLOSING = set(")]}⟩⌋⌉")
_BIG_OPERATORS = set("∑∏∫⨆⨅")
_FIXED_HEIGHT = {"stretchy": "true", "symmetric": "true", "minsize": "2em", "maxsize": "2em"}
_UNBROKEN_LEAVES, _UNOPENED_LEAVES = 14, 22
"""Symbols in a formula that stays whole, and in a bracket that does: the latter about fill a phone."""


def formula(latex: str, anchors: Mapping[str, str] | None = None, *, display: bool = False) -> Markup:
    """A `\\href` to one of `anchors`, which map to their tooltips, becomes a link."""
    links = tuple((name, anchors[name]) for name in LINK.findall(latex) if anchors and name in anchors)
    return _formula(latex, links, display)


@lru_cache(maxsize=8192)
def _formula(latex: str, links: tuple[tuple[str, str], ...], display: bool) -> Markup:
    # math-core has no \href, so a colour carries each link's number through it.
    numbers = {name: index for index, (name, _) in enumerate(links[:256])}
    coloured = LINK.sub(
        lambda m: rf"{{\color[RGB]{{1,2,{numbers[m[1]]}}} " if m[1] in numbers else "{", latex
    )
    root = tree(coloured)
    targets = {f"color:#0102{index:02X};": link for index, link in enumerate(links)}
    for element in list(root.iter("mrow")):
        if element.get("style") in targets:
            _make_link(element, *targets[element.attrib["style"]])
    return markup(root, display=display)


def tree(latex: str) -> Element:
    """LaTeX that cannot be typeset is shown as it was written."""
    try:
        text = _CONVERTER.convert_with_local_state(latex, displaystyle=True)
        # The capital upsilon of Unicode looks like a Y; TeX draws the one with hooks.
        text = text.replace("Υ", "ϒ")
        root = fromstring(_HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    except (math_core.LatexError, SyntaxError):
        root = Element("math")
        SubElement(root, "mtext", {"class": "untypeset"}).text = latex
    for raised in root.iter("msup"):
        # The font's prime is raised already.
        if len(raised) == 2 and "".join(raised[1].itertext()) in ("′", "″", "‴"):
            raised.tag = "mrow"
            raised[1].attrib |= {"lspace": "0", "rspace": "0"}
    _settle_fences(root)
    return root


def _settle_fences(element: Element) -> bool:
    """Brackets stretch only round what is tall, as stretched ones are heavy. Returns whether this is."""
    tall = [_settle_fences(child) for child in element]
    for child in element:
        if child.tag == "mo" and child.text in _FENCES:
            child.attrib |= {"lspace": "0", "rspace": "0"} | ({} if any(tall) else {"stretchy": "false"})
    if element.tag in ("msub", "msup", "msubsup"):
        return tall[0]
    is_high_root = element.tag == "msqrt" and element.find(".//msup") is not None
    return any(tall) or is_high_root or element.tag in ("mfrac", "mtable") or element.text in _BIG_OPERATORS


def _make_link(element: Element, anchor: str, tooltip: str) -> None:
    contents = list(element)
    element.clear()
    element.tag = "mtext"
    link = SubElement(element, "a", href=f"#{anchor}", title=tooltip)
    SubElement(link, "math").extend(contents)


def markup(root: Element, *, display: bool) -> Markup:
    return Markup(tostring(_broken(root, {"displaystyle": "true"} if display else {}), encoding="unicode"))


def widest_piece(latex: str) -> int:
    return max(map(_leaves, _broken(tree(latex), {}).iter("math")), default=0)


def _broken(root: Element, attributes: dict[str, str]) -> Element:
    """Browsers break no formula, so a long one becomes several: by relations first, then by terms."""
    outer = Element("span", {"class": "formula"})
    if _leaves(root) <= _UNBROKEN_LEAVES:
        SubElement(outer, "math", attributes).extend(root)
        return outer
    for side in _split(list(_opened(root)), _starts_side):
        span = SubElement(outer, "span")
        for piece in _split(side, _starts_term):
            if piece[0].tag == "mo" and piece[0].text in _RELATIONS | _TERMS:
                piece[0].set("form", "infix")
            if _awaits_operand(piece[-1]):
                piece[-1].set("form", "infix")
            if _is_long_cases(piece[0]):
                span.append(_cases(piece.pop(0), attributes))
            if piece:
                SubElement(span, "math", attributes).extend(piece)
    return outer


def _is_long_cases(element: Element) -> bool:
    is_cases = len(element) > 1 and element[0].text == "{" and element[1].tag == "mtable"
    return is_cases and _leaves(element) > _UNOPENED_LEAVES


def _cases(element: Element, attributes: dict[str, str]) -> Element:
    """As rows of HTML, since a table in MathML cannot wrap."""
    cases = Element("span", {"class": f"cases {element.get('class', '')}".strip()})
    for row in element[1]:
        SubElement(cases, "span").extend([_broken(cell, attributes) for cell in row])
    return cases


def _leaves(element: Element) -> int:
    return sum(len(part) == 0 for part in element.iter())


def _opened(row: Element) -> Iterator[Element]:
    """Its elements, with long brackets opened so that they can break. Those then need a fixed height."""
    for element in row:
        is_long = _leaves(element) > _UNOPENED_LEAVES and not _is_long_cases(element)
        if element.tag == "mrow" and element.attrib.keys() <= {"class"} and is_long:
            for child in element:
                child.attrib |= element.attrib
            if element[-1].text in _FENCES:
                element[-1].set("form", "postfix")
            for fence in element.findall("mo"):
                if fence.text in _FENCES and "stretchy" not in fence.attrib:
                    fence.attrib |= _FIXED_HEIGHT
            yield from _opened(element)
        else:
            yield element


def _split(
    elements: Sequence[Element], starts: Callable[[Sequence[Element], Element], bool]
) -> Iterator[list[Element]]:
    piece: list[Element] = []
    for element in elements:
        if piece and starts(piece, element):
            yield piece
            piece = []
        piece.append(element)
    if piece:
        yield piece


def _awaits_operand(element: Element) -> bool:
    return element.tag == "mo" and element.get("form") != "postfix" and element.text not in _CLOSING


def _starts_side(side: Sequence[Element], element: Element) -> bool:
    previous = side[-1]
    is_gap = previous.get("width") == "2em" or (previous.tag == "mtext" and previous.text is not None)
    return is_gap or (element.tag == "mo" and element.text in _RELATIONS and not _awaits_operand(previous))


def _starts_term(term: Sequence[Element], element: Element) -> bool:
    """A sum breaks before its signs, a list after its commas, and a long product between its factors."""
    previous = term[-1]
    if _is_long_cases(element) or previous.text == ",":
        return True
    if _awaits_operand(previous):
        return False
    is_factor = previous.tag == "mspace" or element.text in _BIG_OPERATORS
    if is_factor and sum(map(_leaves, term)) > _UNBROKEN_LEAVES:
        return True
    return _leaves(element) > _UNBROKEN_LEAVES or (element.tag == "mo" and element.text in _TERMS)
