"""Boxes chosen by eye on one frame, and the command that follows them."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from touchline.analysis.clock import format_time
from touchline.analysis.overlay import draw_box
from touchline.boxes import Box, around, as_box, intersect
from touchline.files import atomic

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

    def drawn(self, dragging: Box | None = None) -> np.ndarray:
        image = self.image.copy()
        for identity, box in enumerate([*self.boxes, *filter(None, [dragging])], start=1):
            draw_box(image, identity, box)
        return image

    def save(self, path: Path) -> None:
        rows = [
            f"{self.frame + 1},{identity},{x:g},{y:g},{w:g},{h:g}\n"
            for identity, (x, y, w, h) in enumerate(self.boxes, start=1)
        ]
        with atomic(path) as temporary:
            temporary.write_text("frame,id,x,y,w,h\n" + "".join(rows), encoding="utf-8")

    def command(self, boxes_file: Path, tracker: str) -> str:
        """A shell command that works from any folder, and writes beside the boxes."""
        boxes_file = boxes_file.resolve()
        words = ["touchline", "track", self.source.resolve(), "--tracker", tracker, "--boxes", boxes_file]
        words += ["--start", format_time(self.seconds)]
        words += ["--out", boxes_file.with_name(f"{boxes_file.stem}-tracks.csv")]
        words += ["--video", boxes_file.with_name(f"{boxes_file.stem}-overlay.mp4")]
        return shlex.join(map(str, words))


def box_between(a: Point, b: Point) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]), abs(a[1] - b[1])
