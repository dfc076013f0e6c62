"""Sorts targets into small, medium and large by the adaptive-blur paper's clustering of their areas."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster import hierarchy

from touchline.core.errors import InputError, unknown
from touchline.datasets import otb

LINKAGES = ("single", "complete", "average", "weighted", "centroid", "median", "ward")
CLASSES = ("small", "medium", "large")


class Thresholds(NamedTuple):
    """Areas in px, named as the settings of `blur-kcf`."""

    medium_from: int
    large_from: int

    def classify(self, area: float) -> str:
        return CLASSES[int(np.searchsorted(self, area, side="right"))]


class Clustering:
    """Sorted areas, averaged in groups, placed at (√mean, √mean) and merged by Euclidean distance."""

    def __init__(self, areas: ArrayLike, linkage: str, group: int) -> None:
        if linkage not in LINKAGES:
            raise unknown("linkage", linkage, LINKAGES)
        ordered = np.sort(areas)
        self.groups = [ordered[start : start + group] for start in range(0, len(ordered), group)]
        self._require_clusters(len(self.groups))
        self.means = np.array([each.mean() for each in self.groups])
        self.tree = hierarchy.linkage(np.sqrt(np.column_stack([self.means, self.means])), linkage)

    def boundaries(self, clusters: int) -> list[tuple[int, int]]:
        """The areas on either side of each gap between clusters. Points on a line cluster in runs."""
        labels = hierarchy.fcluster(self.tree, clusters, "maxclust")
        return [
            (int(self.groups[i][-1]), int(self.groups[i + 1][0])) for i in np.flatnonzero(np.diff(labels))
        ]

    def thresholds(self, clusters: int) -> Thresholds:
        """The first cluster is small, the second medium and the rest large. Both gaps count as medium."""
        boundaries = self.boundaries(clusters)
        self._require_clusters(len(boundaries) + 1)
        (largest_small, _), (_, smallest_large) = boundaries[:2]
        return Thresholds(largest_small + 1, smallest_large)

    @staticmethod
    def _require_clusters(count: int) -> None:
        if count < len(CLASSES):
            raise InputError(f"small, medium and large need three clusters of areas, but there are {count}")


def otb_areas() -> dict[str, int]:
    """The first box's area of each of OTB-2015's 100 targets."""
    return {name: entry.size[0] * entry.size[1] for name, entry in otb.table().items()}


def otb_thresholds(*, linkage: str, clusters: int, group: int) -> Thresholds:
    return Clustering(list(otb_areas().values()), linkage, group).thresholds(clusters)
