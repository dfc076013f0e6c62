"""Two teams and everyone else, by the kits of all the tracks so far."""

from typing import NamedTuple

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
FRINGE_WEIGHT = 0.1
CLEAR = 0.6
ALIKE = 1.5  # how much further than a team's kits two officials' may be apart
LEAST_APART = 12.0  # Lab levels; closer kits are one
OWN_SHARE, OWN_SPREADS = (
    0.45,
    3.0,
)  # how far a kit may be from its team's: of the way to the other, or in spreads


class Kit(NamedTuple):
    colours: np.ndarray  # of the shirt, shorts and socks
    clarity: float
    on_fringe: bool  # whether it stays at the edge of the pitch


def kit_of(colours: np.ndarray, clarity: np.ndarray, on_fringe: bool) -> Kit:
    """A track's, from the clearer half of its detections."""
    clearer = clarity >= np.median(clarity)
    usual = np.median(colours[clearer], axis=0).reshape(BANDS, -1)[:, :3]
    return Kit((PARTS @ usual * (LIGHTNESS, 1, 1)).ravel(), float(clarity[clearer].mean()), bool(on_fringe))


class Teams:
    """A is the team in the lighter shirt when they are first told apart, and stays that team."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._sample: list[tuple[float, float, Kit]] = []  # a draw, a weight and a kit
        self._centres = self._officials = np.empty((0, 3 * len(PARTS)))
        self._reach = 0.0

    def learn(self, kits: list[Kit], seconds: list[float]) -> None:
        """Only a sample is remembered, which the longer and clearer tracks are likelier to be in."""
        for kit, length in zip(kits, seconds, strict=True):
            weight = length * kit.clarity * (FRINGE_WEIGHT if kit.on_fringe else 1)
            self._sample.append((self._random.exponential() / weight, weight, kit))
        self._sample = sorted(self._sample, key=lambda each: each[0])[:REMEMBERED]
        if kits:
            _, weights, sample = zip(*self._sample, strict=True)
            colours = np.array([kit.colours for kit in sample])
            self._fit(colours, np.array(weights))
            self._officials = colours[[not kit.on_fringe and self.name(kit) == OTHER for kit in sample]]

    def name(self, kit: Kit) -> str:
        """A kit that was seldom seen clearly is mixed with its neighbours', and may be further from its own."""
        distances = np.linalg.norm(self._centres - kit.colours, axis=1)
        reach = self._reach / np.clip(kit.clarity / CLEAR, 0.5, 1)
        return NAMES[distances.argmin()] if distances.min(initial=np.inf) <= reach else OTHER

    def is_bystander(self, kit: Kit) -> bool:
        """Someone at the edge who is dressed like nobody on the pitch. An assistant is dressed like the referee."""
        if not kit.on_fringe or self.name(kit) != OTHER:
            return False
        return np.linalg.norm(self._officials - kit.colours, axis=1).min(initial=np.inf) > ALIKE * self._reach

    def _fit(self, kits: np.ndarray, weights: np.ndarray) -> None:
        """The two kits that are nearest to all. Distances are not squared, so officials draw neither away."""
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
