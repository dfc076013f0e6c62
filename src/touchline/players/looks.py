"""A person's colours, and the few traits among them that tell this footage's people apart."""

import cv2
import numpy as np
from scipy.linalg import eigh

from touchline.trackers.parts.jit import kernel

ROWS, COLUMNS = 40, 16  # samples of a box and of the ground at its sides
SPAN = 1.3  # of the box's width
BANDS = 10  # from head to boots
COLOURS = 4 * BANDS
CONTRAST = 40.0  # Lab levels from the ground at which a sample counts half
ACROSS = ((np.arange(COLUMNS, dtype=np.float32) + 0.5) / COLUMNS - 0.5) * SPAN
DOWN = (np.arange(ROWS, dtype=np.float32) + 0.5) / ROWS
CENTRALITY = np.exp(-((ACROSS / 0.3) ** 2) / 2)

TRAITS = 12
LAG = 0.6  # s between two looks at a person that count as independent
NOISE = 2.0  # the variance, in Lab levels, that a colour is taken to have before any is measured
PRIOR_PAIRS = 30
USUAL = 0.9  # the quantile past which a change of look is taken for a change of person
CLEAR = 0.5


def colours_in(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """For each box, the mean Lab colour of the person in each of its bands, and the spread of lightness there."""
    if not len(boxes):
        return np.empty((0, COLOURS), np.float32)
    return _bands(_samples(image, boxes))


def _samples(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    x, y, w, h = boxes.astype(np.float32).T[:, :, None, None]
    xs, ys = np.broadcast_arrays(x + w * (0.5 + ACROSS) - 0.5, y + h * DOWN[:, None] - 0.5)
    xs, ys = (each.reshape(len(boxes), -1) for each in (xs, ys))
    samples = cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.cvtColor(samples, cv2.COLOR_BGR2Lab).reshape(-1, ROWS, COLUMNS, 3)


@kernel
def _bands(samples: np.ndarray) -> np.ndarray:
    """A sample counts by its distance from both ends of its row, which show grass or boards."""
    out = np.zeros((len(samples), BANDS, 4), np.float32)
    for box in range(len(samples)):
        for band in range(BANDS):
            sums, total = out[box, band], 0.0
            for y in range(band * ROWS // BANDS, (band + 1) * ROWS // BANDS):
                row = samples[box, y]
                for x in range(1, COLUMNS - 1):
                    left = right = 0.0
                    for c in range(3):
                        left += (float(row[x, c]) - float(row[0, c])) ** 2
                        right += (float(row[x, c]) - float(row[-1, c])) ** 2
                    squared = min(left, right) + 1
                    weight = CENTRALITY[x] * squared / (squared + CONTRAST**2)
                    total += weight
                    for c in range(3):
                        sums[c] += weight * row[x, c]
                    sums[3] += weight * row[x, 0] * row[x, 0]
            for c in range(4):
                sums[c] /= total
            sums[3] = max(sums[3] - sums[0] ** 2, 0) ** 0.5
    return out.reshape(-1, COLOURS)


def changes_of_look(colours: np.ndarray, clarity: np.ndarray, parents: np.ndarray, fps: float) -> np.ndarray:
    """The covariance of one person's colours, from pairs of clear detections a little apart in a track."""
    earlier = np.arange(len(parents))
    for _ in range(max(round(LAG * fps), 1)):
        earlier = np.where(earlier < 0, -1, parents[earlier])
    pairs = np.flatnonzero((earlier >= 0) & (clarity > CLEAR) & (clarity[earlier] > CLEAR))
    changes = (colours[pairs] - colours[earlier[pairs]]).astype(float)
    if len(changes):
        sizes = (changes**2).sum(axis=1)
        changes = changes[sizes <= np.quantile(sizes, USUAL)]
    return (changes.T @ changes / 2) / (len(changes) + PRIOR_PAIRS) + np.eye(COLOURS) * (
        NOISE + 100 * PRIOR_PAIRS / (len(changes) + PRIOR_PAIRS)
    )


def telling_traits(
    colours: np.ndarray, clarity: np.ndarray, parents: np.ndarray, fps: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each detection's traits, in which one person varies by 1, and each trait's variance between people.

    They are Fisher's discriminants, with the tracks so far as the classes.
    """
    centred = colours - np.average(colours, axis=0, weights=clarity).astype(np.float32)
    everyone = (centred.T * clarity) @ centred / clarity.sum()
    ratios, directions = eigh(everyone, changes_of_look(colours, clarity, parents, fps))
    return centred @ directions[:, -TRAITS:].astype(np.float32), (ratios[-TRAITS:] - 1).clip(0)
