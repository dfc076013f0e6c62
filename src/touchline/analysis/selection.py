"""Boxes chosen by eye, the file that holds them, and the command that follows them."""

import itertools
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from touchline.analysis.clock import format_time
from touchline.analysis.overlay import draw_box
from touchline.core.backups import set_aside
from touchline.core.boxes import Box, around, as_box, intersect
from touchline.core.files import atomic

Point = tuple[float, float]

LEAST_DRAG = 3.0  # px in each direction; anything shorter is a click
PLAYER_SHAPE = (0.035, 0.085)  # width and height in a wide shot, as shares of the picture's height


@dataclass
class Selection:
    """The boxes on frame `frame` (counted from 0) of `source`, which is shown at `seconds`."""

    source: Path
    frame: int
    seconds: float
    image: np.ndarray
    boxes: list[Box] = field(default_factory=list)

    def gesture(self, pressed: Point, released: Point) -> None:
        """A drag adds that box. A click removes the box under it, or adds one the size of the last."""
        height, width = self.image.shape[:2]
        box = box_between(pressed, released)
        if min(box[2:]) < LEAST_DRAG:
            x, y = pressed
            hits = [hit for hit in self.boxes if 0 <= x - hit[0] <= hit[2] and 0 <= y - hit[1] <= hit[3]]
            if hits:
                self.boxes.remove(hits[-1])
                return
            w, h = self.boxes[-1][2:] if self.boxes else (share * height for share in PLAYER_SHAPE)
            box = around(x, y, w, h)
        visible = intersect(box, (0, 0, width, height)).round()
        if visible[2:].all():
            self.boxes.append(as_box(visible))

    def drawn(self, first_id: int, dragging: Box | None = None) -> np.ndarray:
        image = self.image.copy()
        for identity, box in enumerate([*self.boxes, *filter(None, [dragging])], start=first_id):
            draw_box(image, identity, box)
        return image


@dataclass
class BoxFile:
    """The selections saved in `path`, by frame. Ids run on from one to the next."""

    path: Path
    saved: dict[int, Selection] = field(default_factory=dict)
    _written: bytes | None = None

    def first_id(self, frame: int) -> int:
        before = itertools.takewhile(lambda each: each.frame != frame, self.saved.values())
        return 1 + sum(len(each.boxes) for each in before)

    def save(self, selection: Selection) -> Path | None:
        """Add or replace one frame's boxes. Return where a file that was not ours has been moved to."""
        saved = self.saved | {selection.frame: replace(selection, boxes=list(selection.boxes))}
        boxes = [(frame, box) for frame, each in saved.items() for box in each.boxes]
        rows = [
            f"{frame + 1},{identity},{x:g},{y:g},{w:g},{h:g}\n"
            for identity, (frame, (x, y, w, h)) in enumerate(boxes, start=1)
        ]
        content = ("frame,id,x,y,w,h\n" + "".join(rows)).encode()
        with atomic(self.path) as temporary:
            temporary.write_bytes(content)
            is_foreign = self.path.is_file() and self.path.read_bytes() != self._written
            previous = set_aside(self.path) if is_foreign else None
        self.saved, self._written = {frame: each for frame, each in saved.items() if each.boxes}, content
        return previous

    def command(self, tracker: str) -> str:
        """A shell command that works from any folder, and writes beside the boxes."""
        boxes_file, earliest = self.path.resolve(), self.saved[min(self.saved)]
        words = ["touchline", "track", earliest.source.resolve(), "--tracker", tracker, "--boxes", boxes_file]
        words += ["--start", format_time(earliest.seconds)]
        words += ["--out", boxes_file.with_name(f"{boxes_file.stem}-tracks.csv")]
        words += ["--video", boxes_file.with_name(f"{boxes_file.stem}-overlay.mp4")]
        return shlex.join(map(str, words))


def box_between(a: Point, b: Point) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]), abs(a[1] - b[1])
