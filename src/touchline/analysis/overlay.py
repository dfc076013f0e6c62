"""Draw tracks on frames: boxes, ids and names, trails, and a note where one ends."""

import unicodedata
from collections import deque
from functools import lru_cache

import cv2
import numpy as np

from touchline.analysis.follow import Step
from touchline.analysis.own_columns import NAME, cell_of
from touchline.core.boxes import Box

Colour = tuple[int, int, int]

# BGR, bright enough for black text; none is green, so that all stand out on a pitch.
COLOURS: tuple[Colour, ...] = (
    (0, 230, 255),
    (255, 90, 255),
    (255, 230, 0),
    (0, 150, 255),
    (255, 255, 255),
    (255, 170, 120),
    (110, 110, 255),
    (220, 190, 255),
)
TEAM_COLOURS = {"A": COLOURS[2], "B": COLOURS[1], "other": COLOURS[0]}
ENDED_COLOUR, TEXT_COLOUR = (190, 190, 190), (0, 0, 0)
TRAIL_SECONDS = ENDED_SECONDS = 1.0
REFERENCE_HEIGHT = 540  # px of picture for each px of line
FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.42
LONGEST_NAME = 16  # characters


class Overlay:
    """Call `draw` with each step in turn. Trails follow the feet, in picture coordinates."""

    def __init__(self, fps: float) -> None:
        self._trail_frames = round(TRAIL_SECONDS * fps) + 1
        self._ended_frames = ENDED_SECONDS * fps
        self._trails: dict[int, deque[tuple[float, float]]] = {}
        self._last: dict[int, tuple[int, Box]] = {}
        self._ended: set[int] = set()  # Other tracks without a box may be only hidden.

    def draw(self, step: Step) -> np.ndarray:
        image = step.image.copy()
        self._ended = (self._ended | step.ended.keys()) - step.tracks.keys()
        for identity, (frame, box) in list(self._last.items()):
            if step.frame - frame > self._ended_frames:
                del self._last[identity], self._trails[identity]
            elif identity in self._ended:
                draw_label(image, f"{identity} ended", box[:2], ENDED_COLOUR)
        for identity in self._trails.keys() - (step.tracks.keys() - {*step.ended, *step.anchored}):
            self._trails[identity].clear()  # or a track would be joined to where it was before
        for identity, (box, _) in step.tracks.items():
            x, y, w, h = box
            self._last[identity] = step.frame, box
            trail = self._trails.setdefault(identity, deque(maxlen=self._trail_frames))
            trail.append((x + w / 2, y + h))
            points = np.rint(trail).astype(np.int32)
            cells = step.cells.get(identity, {})
            colour = TEAM_COLOURS.get(cells.get("team", ""), colour_of(identity))
            cv2.polylines(image, [points], False, colour, line_width(image), cv2.LINE_AA)
            draw_box(image, identity, box, cell_of(cells, NAME), colour)
        return image


def colour_of(identity: int) -> Colour:
    return COLOURS[(identity - 1) % len(COLOURS)]


def draw_box(image: np.ndarray, identity: int, box: Box, name: str, colour: Colour) -> None:
    x, y, w, h = box
    corners = (round(x), round(y)), (round(x + w) - 1, round(y + h) - 1)
    cv2.rectangle(image, *corners, colour, line_width(image))
    draw_label(image, f"{identity} {_legible(name)}".strip(), box[:2], colour)


@lru_cache(maxsize=1024)
def _legible(name: str) -> str:
    """Nothing for a name that OpenCV would draw with question marks."""
    name = unicodedata.normalize("NFC", name)
    name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1].rstrip()}."
    return name if all(map(_can_draw, name)) else ""


def _can_draw(letter: str) -> bool:
    def drawn(text: str) -> bytes:
        return cv2.putText(np.zeros((24, 64), np.uint8), text, (0, 16), FONT, FONT_SCALE, (255,)).tobytes()

    if letter.isascii():
        return letter.isprintable()
    # OpenCV 5 draws a question mark for each letter that its font lacks, and OpenCV 4 for each byte.
    lacking = drawn("?"), drawn("?" * len(letter.encode()))
    return drawn(letter) not in lacking


def label_size(image: np.ndarray, text: str) -> tuple[int, int]:
    line = line_width(image)
    (width, height), _ = cv2.getTextSize(text, FONT, FONT_SCALE * line, line)
    return width + 2 * line, height + 2 * line


def draw_label(image: np.ndarray, text: str, corner: tuple[float, float], colour: Colour) -> None:
    """Text on a tab with this lower left corner, moved as needed to stay in the picture."""
    line, (width, height) = line_width(image), label_size(image, text)
    left = round(max(min(corner[0], image.shape[1] - width), 0))
    bottom = round(max(min(corner[1], image.shape[0]), height))
    cv2.rectangle(image, (left, bottom - height), (left + width, bottom), colour, cv2.FILLED)
    origin = left + line, bottom - 2 * line
    cv2.putText(image, text, origin, FONT, FONT_SCALE * line, TEXT_COLOUR, line, cv2.LINE_AA)


def line_width(image: np.ndarray) -> int:
    return max(1, round(min(image.shape[:2]) / REFERENCE_HEIGHT))
