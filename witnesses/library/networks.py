"""networkx, loaded at its first use: that takes a tenth of a start, and most statements have no graph."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    import networkx as nx
else:
    nx = lazy_loader.load("networkx")

__all__ = ["nx"]
