"""Formulas whose build shows them to be convex everywhere, such as norms and maxima of affine formulas."""

from lemmalab.witnesses.library.calculus.analysis.expressions import Names, linear_terms
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.nodes import ONE, Node


def is_built_convex(root: Node, names: Names) -> bool:
    return all(
        kernel is ONE or kernel.op == "var" or ((factor.number or 0) > 0 and _is_convex(kernel, names))
        for kernel, factor in linear_terms(root, names).items()
    )


def _is_convex(kernel: Node, names: Names) -> bool:
    first = kernel.args[0]
    if kernel.op in ("max", "exp"):
        return all(is_built_convex(part, names) for part in kernel.args)
    if kernel.op == "log":
        return all(term.op == "exp" and _is_convex(term, names) for term in _summands(first))
    if kernel.op == "pow":
        return _is_square(kernel, names) or ((kernel.args[1].number or 0) >= 1 and _is_norm(first, names))
    return _is_norm(kernel, names)


def _is_norm(node: Node, names: Names) -> bool:
    """Of affine formulas."""
    if node.op == "sqrt":
        return all(_is_square(term, names) or (term.number or 0) > 0 for term in _summands(node.args[0]))
    return node.op == "abs" and _is_affine(node.args[0], names)


def _is_square(node: Node, names: Names) -> bool:
    return whole_exponent(node) == 2 and _is_affine(node.args[0], names)


def _is_affine(node: Node, names: Names) -> bool:
    return all(kernel is ONE or kernel.op == "var" for kernel in linear_terms(node, names))


def _summands(node: Node) -> list[Node]:
    return [term for part in node.args for term in _summands(part)] if node.op == "add" else [node]
