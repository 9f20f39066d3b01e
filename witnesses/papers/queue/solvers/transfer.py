"""One step of the Euler chain as a linear map on masses, by Nyström's method.

Gauss–Legendre panels in s have an edge at the kink and resolve one step's noise. Subclasses add the
directions across. Nothing is normalised, so the mass that leaks from the box can be measured.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from scipy import sparse

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.meshes import even_edges
from lemmalab.witnesses.numerics.quadrature import panel_rule
from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity, noise_frame

Stepper = Callable[[Floats], Floats]
"""From masses to the masses one step later."""

MAX_ENTRIES = 1.2e7
TOO_FINE = "the step is too small, or the start too far out, for the chain's grid"
_PANEL_WIDTH = 4.0
_MAX_PANELS = 5000


class AbstractTransfer(ABC):
    work: float
    """Of one step, in multiplications."""

    def __init__(self, bulk: Bulk, step: float, reach: float, resolution: int) -> None:
        self.model, self.step, self.frame = bulk.model, step, noise_frame(bulk.model)
        matrix = self.frame.matrix
        self.deviations = np.sqrt(step * np.diag(matrix @ self.model.noise @ matrix.T))
        self.covariance = bulk.covariance + step / 2 * self.model.noise
        """The diffusion's, widened by the noise that a long step adds."""
        self.box = self._box(bulk, reach)
        # A node's image moves faster than the node where the step overshoots or shears.
        standard = matrix / self.deviations[:, None]
        maps = standard @ (np.eye(len(matrix)) - step * self.model.jacobians) @ np.linalg.inv(standard)
        self.lengths = self.deviations / np.linalg.norm(maps, axis=1).max(axis=0).clip(min=1)
        """What the nodes must resolve along each axis of the frame."""
        (low, high), width = self.box[0], _PANEL_WIDTH * self.lengths[0]
        if high - low > _MAX_PANELS * width:
            raise TooLarge(TOO_FINE)
        kink = min(max(0, low), high)
        self.edges = np.union1d(even_edges(low, kink, width), even_edges(kink, high, width))
        self.count = (10 if len(matrix) == 1 else 8) + resolution
        self.totals, self.weights = panel_rule(self.edges, self.count)

    def _box(self, bulk: Bulk, reach: float) -> Floats:
        """The two ends of each axis of the frame."""
        matrix = self.frame.matrix
        path = np.vstack([bulk.path, self.moved(bulk.path[0])]) @ matrix.T
        margin = reach * np.sqrt(np.diag(matrix @ self.covariance @ matrix.T))
        box = np.column_stack([path.min(axis=0) - margin, path.max(axis=0) + margin])
        low, high = bulk.extent(reach)
        box[0] = min(low, box[0, 0]), max(high, box[0, 1])
        return box

    def moved(self, states: Floats) -> Floats:
        """The mean after one step."""
        return states + self.step * self.model.drift(states)

    def leak(self, means: Floats, masses: Floats) -> float:
        """The mass that a step to these means, on the frame's first axes, takes near a wall or has lost."""
        low, high = self.box[: means.shape[1]].T
        room = (np.minimum(means - low, high - means) / self.deviations[: len(low)]).min(axis=1).clip(min=0)
        return float(np.abs(masses) @ np.exp(-(room**2) / 2) / 10 + abs(1 - masses.sum()) / 1e3)

    @abstractmethod
    def first(self, start: Floats) -> Floats:
        """The masses after one step from a point."""

    @abstractmethod
    def stepper(self) -> Stepper:
        """It holds the kernel, which is too large to be kept with a cached density."""

    def band(self) -> sparse.csc_array | None:
        """The step as a matrix, where that is narrow enough to be factored."""
        return None

    @abstractmethod
    def total(self, masses: Floats) -> float:
        """The mass of the law."""

    @abstractmethod
    def density(self, start: Floats, masses: Floats | None) -> tuple[AbstractDensity, float]:
        """The law one step after the masses, or after the start if there are none yet; and its leak."""
