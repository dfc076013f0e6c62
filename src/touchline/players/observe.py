"""All that the linker needs of a frame, so that the picture can be let go."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from touchline.core.parallel import ahead, available_cores
from touchline.footage.prefetch import prefetch
from touchline.footage.shots import CutDetector
from touchline.players.looks import colours_in
from touchline.players.pitch import depth_on_pitch
from touchline.trackers.soccer.camera import STILL, Camera

CLEAR_SCORE = 0.72  # what our detector usually gives the best of a frame
FAINTEST = 0.3  # the least strength that is of use
MOMENTUM = 0.8  # of the camera
MOST_WORKERS = 4  # more would wait for the decoder

# Rows of x, y, w, h and a strength, which is near 1 for a clear view of a person; from a frame and its index.
Finder = Callable[[np.ndarray, int], np.ndarray]


class Observation(NamedTuple):
    """The first four have a row for each detection."""

    boxes: np.ndarray
    strengths: np.ndarray
    colours: np.ndarray
    depths: np.ndarray  # on the pitch
    camera: np.ndarray  # the map from the last frame's pixels to this one's
    is_cut: bool


def detected(image: np.ndarray, index: int) -> np.ndarray:
    """The Finder that asks our own detector."""
    from touchline.players.detector import shipped  # Somebody else's detections need no ONNX Runtime.

    rows = shipped()(image)
    rows[:, 4] = np.minimum(rows[:, 4] / CLEAR_SCORE, 1)
    return rows


def observe(
    images: Iterable[np.ndarray], find: Finder, first: int = 0, cuts: bool = True
) -> Generator[Observation, None, None]:
    """Of each image, the first of which has the index `first`. `find` is called on several threads."""

    def look(item: tuple[int, tuple[np.ndarray, np.ndarray, bool]]) -> Observation:
        index, (image, camera, is_cut) = item
        found = np.asarray(find(image, index), np.float32)
        found = found[found[:, 4] >= FAINTEST]
        boxes, depths = found[:, :4], depth_on_pitch(image, found[:, :4]).astype(np.float32)
        return Observation(boxes, found[:, 4], colours_in(image, boxes), depths, camera, is_cut)

    with closing(prefetch(_with_camera(images, cuts))) as decoded:
        yield from ahead(look, enumerate(decoded, first), min(available_cores(), MOST_WORKERS))


def _with_camera(images: Iterable[np.ndarray], cuts: bool) -> Iterator[tuple[np.ndarray, np.ndarray, bool]]:
    shots, camera, move = CutDetector(), None, STILL
    for image in images:
        is_cut = cuts and shots.update(image)
        if camera is None or is_cut:
            camera, move = Camera(image), STILL
        elif (measured := camera.update(image)) is not STILL:
            move = measured
        else:  # Nothing matched, as in the blur of a fast pan, which is likelier to go on than to stop dead.
            move = STILL + MOMENTUM * (move - STILL)
        yield image, move, is_cut
