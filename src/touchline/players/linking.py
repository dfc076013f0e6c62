"""Decide which detections are one person, over a stretch of one shot.

A sweep goes through the frames. At each it cuts every track into a head and a tail, and pairs heads with
tails afresh, among them those of people who are hidden or out of the picture. Sweeps run forwards and
backwards in turn, and each leaves the summaries of its heads as the next one's tails. So a choice rests on
the motion and looks of whole runs on both sides of it, and an early mistake can be undone.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from touchline.players import motion
from touchline.players.looks import TRAITS, telling_traits
from touchline.players.settings import Settings

LONGEST_GAP = 20.0  # s
BYSTANDERS = 3  # imagined to stand still, so that a few people are not taken for the whole play
GAPS = (0.3, 1.0, LONGEST_GAP, LONGEST_GAP, LONGEST_GAP)  # that each sweep may bridge; the last runs forwards


class Links(NamedTuple):
    """For each detection, the one before it or -1, and by how many nats that beats the next best choice."""

    parents: np.ndarray
    margins: np.ndarray


def link(found: np.ndarray, colours: np.ndarray, fps: float, settings: Settings) -> Links:
    """`found` holds motion.DETECTION in order of frames. Each has a row of `colours`."""
    found = found.copy()
    rows, variety = np.arange(len(found)), np.zeros(TRAITS)
    parents, states = np.full(len(found), -1), np.zeros(len(found), motion.STATE)
    motion.advance(states, found, rows, parents, fps, settings)
    states["evidence"] = 0  # so that no lone detection is on offer before its frame
    for number, gap in enumerate(GAPS):
        sweep = _Sweep(found, -1 if number % 2 else 1, max(round(gap * fps), 2), variety, fps, settings)
        parents, margins, states = sweep.run(parents, states, number == len(GAPS) - 1)
        if not number:  # Motion alone has now shown how one person's colours vary, and how the play moves.
            found["look"], variety = telling_traits(colours, found["clarity"], parents, fps)
            found["x"] -= _flow_of_play(found, parents)
            motion.advance(states, found, rows, parents, fps, settings)
    return Links(parents, margins)


def _flow_of_play(found: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """How far everyone has moved together by each detection's frame. Those out of sight go along with them."""
    frames = found["frame"]
    rows = np.flatnonzero((parents >= 0) & (frames - frames[parents] == 1))
    steps, weights = found["x"][rows] - found["x"][parents[rows]], found["clarity"][rows]
    moved, seen = (np.bincount(frames[rows], each, frames[-1] + 1) for each in (steps * weights, weights))
    return np.cumsum(moved / (seen + BYSTANDERS))[frames]


def chains(parents: np.ndarray) -> list[np.ndarray]:
    """The detections of each track, in order of the tracks' beginnings."""
    roots = np.where(parents < 0, np.arange(len(parents)), parents)
    while (roots != (further := roots[roots])).any():
        roots = further
    order = roots.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(roots[order])) + 1)


class _Sweep(NamedTuple):
    found: np.ndarray
    direction: int
    longest: int  # frames
    variety: np.ndarray
    fps: float
    settings: Settings

    def run(
        self, children: np.ndarray, tail_states: np.ndarray, with_margins: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """New parents, their margins and the heads' states, from the last sweep's parents and states."""
        found, fps, settings = self.found, self.fps, self.settings
        steps = self.direction * found["frame"].astype(int)
        kept_after = np.exp(-np.arange(self.longest + 1) / fps / settings.inertia)
        # A tail is on offer from the step after its former head's, or for as long as it is worth waiting for.
        offered = steps - self._patience(tail_states["evidence"])
        linked = children >= 0
        offered[children[linked]] = steps[linked] + 1
        queue, stops = offered.argsort(kind="stable"), np.unique(steps)
        arrivals = np.split(queue, offered[queue].searchsorted(stops, "right"))

        parents, margins, states = np.full(len(found), -1), np.zeros(len(found)), np.zeros_like(tail_states)
        expiry, evidence = steps.copy(), states["evidence"]
        heads = tails = np.empty(0, int)
        for step, arrived in zip(stops.tolist(), arrivals, strict=False):
            heads, tails = heads[expiry[heads] >= step], np.concatenate([tails, arrived])
            gains = motion.gains(
                found, heads, states, tails, tail_states, self.variety, kept_after, fps, settings
            )
            rows, columns = linear_sum_assignment(gains, maximize=True)
            is_due = steps[tails] == step
            settled = is_due[columns] & (gains[rows, columns] > 0)
            joined, ends = tails[columns[settled]], heads[rows[settled]]
            parents[joined], expiry[ends] = ends, step
            if with_margins and len(joined):
                margins[joined] = _margins(gains, rows, columns)[settled]
            due, tails = tails[is_due], tails[~is_due]
            motion.advance(states, found, due, parents, fps, settings)
            expiry[due] += 1 + self._patience(evidence[due])
            heads = np.concatenate([heads, due])
        return parents, margins, states

    def _patience(self, evidence: np.ndarray) -> np.ndarray:
        brief = min(round(motion.PROOF_GAP * self.fps), self.longest)
        return np.where(evidence >= self.settings.proof, self.longest, brief * (evidence > 0))


def _margins(gains: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """What is lost if a pair exchanges partners with another, takes a free one, or parts."""
    chosen, crossed = gains[rows, columns], gains[np.ix_(rows, columns)]
    exchanged = crossed + crossed.T - chosen
    np.fill_diagonal(exchanged, 0)
    free_tails = np.delete(gains[rows], columns, axis=1).max(axis=1, initial=0)
    free_heads = np.delete(gains[:, columns], rows, axis=0).max(axis=0, initial=0)
    return chosen - np.maximum(exchanged.max(axis=1), free_tails + free_heads).clip(max=chosen)
