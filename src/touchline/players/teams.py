"""Two teams and everyone else, by the kits of all the tracks so far."""

import numpy as np
from scipy.spatial.distance import cdist

from touchline.players.looks import BANDS

NAMES, OTHER = ("A", "B"), "other"
PARTS = np.array(  # the share of each band in the shirt, the shorts and the socks
    [
        [0, 0, 0.4, 0.4, 0.2, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0.6, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0.2, 0.2, 0],
    ]
)
LIGHTNESS = 0.4  # its weight against a hue's, since sun and shade change it
REMEMBERED, CANDIDATES = 600, 60  # tracks
LEAST_APART = 12.0  # Lab levels; closer kits are one
OWN_SHARE, OWN_SPREADS = (
    0.45,
    3.0,
)  # how far a kit may be from its team's: of the way to the other, or in spreads


def kit_of(colours: np.ndarray, clarity: np.ndarray) -> np.ndarray:
    """A track's shirt, shorts and socks, from the clearer half of its detections."""
    usual = np.median(colours[clarity >= np.median(clarity)], axis=0).reshape(BANDS, -1)[:, :3]
    return (PARTS @ usual * (LIGHTNESS, 1, 1)).ravel()


class Teams:
    """A is the team in the lighter shirt when they are first told apart, and stays that team."""

    def __init__(self) -> None:
        self._kits, self._weights = np.empty((0, 3 * len(PARTS))), np.empty(0)
        self._centres, self._reach = self._kits, 0.0
        self._random = np.random.default_rng(0)
        self._draws = np.empty(0)

    def learn(self, kits: np.ndarray, weights: np.ndarray) -> None:
        """Only a sample is remembered, which the heavier tracks are likelier to be in."""
        if not len(weights):
            return
        draws = np.append(self._draws, self._random.exponential(size=len(weights)) / weights)
        kept = draws.argsort()[:REMEMBERED]
        self._draws, self._kits = draws[kept], np.vstack([self._kits, kits])[kept]
        self._weights = np.append(self._weights, weights)[kept]
        self._fit()

    def name(self, kit: np.ndarray) -> str:
        distances = np.linalg.norm(self._centres - kit, axis=1)
        return NAMES[distances.argmin()] if distances.min(initial=np.inf) <= self._reach else OTHER

    def _fit(self) -> None:
        """The two kits that are nearest to all. Distances are not squared, so officials draw neither away."""
        kits, weights = self._kits, self._weights
        distances = cdist(kits[:CANDIDATES], kits)
        costs = np.array([np.minimum(each, distances) @ weights for each in distances])
        centres = kits[list(np.unravel_index(costs.argmin(), costs.shape))]
        for _ in range(5):  # Weiszfeld's steps towards each team's median
            distances = cdist(centres, kits)
            pulls = (distances == distances.min(axis=0)) * weights / (distances + 1)
            centres = pulls @ kits / pulls.sum(axis=1, keepdims=True)
        apart = float(np.linalg.norm(centres[0] - centres[1]))
        spread = np.quantile(distances.min(axis=0), 0.5, weights=weights, method="inverted_cdf")
        self._reach = max(OWN_SHARE * apart, OWN_SPREADS * spread, LEAST_APART)
        if apart < LEAST_APART:
            centres = centres.mean(axis=0, keepdims=True)
        elif len(self._centres):
            moves = cdist(self._centres, centres)
            centres = centres[::-1] if np.trace(moves[:, ::-1]) < np.trace(moves) else centres
        else:
            centres = centres[np.argsort(-centres[:, 0])]
        self._centres = centres
