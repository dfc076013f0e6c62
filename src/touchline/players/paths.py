"""From a track's detections to its rows: smooth boxes, filled gaps, and how sure each row is."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import uniform_filter1d
from scipy.special import expit

from touchline.core.boxes import areas, intersect
from touchline.players.stretch import Stretch

LONGEST_FILL, LONGEST_FILL_AT_EDGE = 2.0, 0.4  # s
STEADINESS = np.array(
    [0.1, 0.2, 0.12, 0.5]
)  # s over which a centre's x and y, a width and a height are smoothed
USUAL_JITTER = 0.01  # heights; boxes that jitter less are smoothed less
FILLED_WEIGHT = 0.003  # draws a gap towards a straight line, from which a spline would swing
IN_VIEW = 0.3  # the least share of a box that is in the picture
DOUBT = 3.0  # nats of margin that make a link e times as likely to be right
CERTAIN = 13.0  # a margin that leaves no doubt, so that a long clear track loses nothing
DOUBTFUL = 2.0  # the margin below which a link is reported
UNSEEN = 0.6  # s from a detection at which a filled row's confidence has halved


class Path(NamedTuple):
    """A track's rows, in order of frames."""

    frames: np.ndarray
    boxes: np.ndarray
    confidences: np.ndarray
    doubts: np.ndarray  # whether the person may have changed just before


def jitter(stretch: Stretch, parents: np.ndarray) -> float:
    """The noise of the detections' heights, as a share of them."""
    rows = np.flatnonzero((parents >= 0) & (parents[parents] >= 0))
    heights = np.log(stretch.boxes[:, 3])
    bends = heights[rows] - 2 * heights[parents[rows]] + heights[parents[parents[rows]]]
    return float(np.median(np.abs(bends))) / 1.65 if len(rows) else 0.0  # 0.674 √6 for Gaussian noise


def path_of(stretch: Stretch, rows: np.ndarray, margins: np.ndarray, noise: float) -> Path:
    """Of the detections `rows`, each with the margin of its link to the one before."""
    found, fps = stretch.found[rows], stretch.fps
    frames, at_edge = found["frame"], found["at_edge"] > 0
    longest = np.where(at_edge[1:] & at_edge[:-1], LONGEST_FILL_AT_EDGE, LONGEST_FILL)
    breaks = np.flatnonzero(np.diff(frames) - 1 > longest * fps) + 1
    doubted = frames[1:][margins[1:] < DOUBTFUL]
    sureness = _sureness(margins, stretch.covered[rows], found["strength"], fps)
    stiffness = (STEADINESS * fps) ** 4 * min(noise / USUAL_JITTER, 1) ** 4

    parts = []
    for part in np.split(np.arange(len(rows)), breaks):
        seen = frames[part]
        every = np.arange(seen[0], seen[-1] + 1)
        steady = _smoothed(seen - seen[0], stretch.steady[rows[part]], found["blur"][part] ** -2, stiffness)
        boxes = stretch.in_picture(every, steady)
        inside = intersect(boxes, (0, 0, *stretch.size))
        after = seen.searchsorted(every)
        unseen = np.minimum(seen[after] - every, np.abs(every - seen[after - 1])) / fps
        confidences = np.interp(every, seen, sureness[part]) / (1 + unseen / UNSEEN)
        kept = (areas(inside) > IN_VIEW * areas(boxes)) | (unseen == 0) & (areas(inside) > 0)
        parts.append((every[kept], inside[kept], confidences[kept], np.isin(every[kept], doubted)))
    return Path(*map(np.concatenate, zip(*parts, strict=True)))


def _sureness(margins: np.ndarray, covered: np.ndarray, strengths: np.ndarray, fps: float) -> np.ndarray:
    """Mistakes last from a close choice on, and brief ones gather around close choices and in crowds."""
    slips, second = (
        np.append(0, expit(-margins[1:] / DOUBT) - expit(-CERTAIN / DOUBT)).clip(0) / 2,
        max(round(fps), 1),
    )
    nearby = second * uniform_filter1d(slips, second, mode="constant")
    clear = (1 - uniform_filter1d(covered, second)).clip(0, 1)
    return np.sqrt(_same_person(1 - slips) * np.exp(-nearby / 2) * clear**1.5 * strengths**0.25).clip(max=1)


def _same_person(holds: np.ndarray) -> np.ndarray:
    """For each detection, the expected share of its track that is the same person, if links hold by these chances."""
    levels = np.cumsum(np.log(np.append(1, holds[1:]).clip(1e-9)))
    before = levels + np.logaddexp.accumulate(-levels)
    after = np.logaddexp.accumulate(levels[::-1])[::-1] - levels
    return (np.exp(before) + np.exp(after) - 1) / len(holds)


def _smoothed(
    places: np.ndarray, values: np.ndarray, weights: np.ndarray, stiffness: np.ndarray
) -> np.ndarray:
    """Whittaker's smoother on centres and the logarithms of sizes, at every place up to the last."""
    length = places[-1] + 1
    values = np.hstack([values[:, :2], np.log(values[:, 2:])])
    every = np.arange(length)
    filled = np.column_stack([np.interp(every, places, column) for column in values.T])
    if length > 2:
        trust = np.full(length, FILLED_WEIGHT)
        trust[places] = weights
        bends = np.ones(length - 2)
        penalty = [np.convolve(bends, taps) for taps in ((1, 4, 1), (-2, -2, 0), (1, 0, 0))]
        for column, strength in enumerate(stiffness):
            bands = strength * np.array(penalty)
            bands[0] += trust
            filled[:, column] = solveh_banded(
                bands, trust * filled[:, column], lower=True, check_finite=False
            )
    return np.hstack([filled[:, :2], np.exp(filled[:, 2:])])
