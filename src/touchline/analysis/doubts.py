"""The moments at which a track may have gone wrong, found from its rows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from touchline.core.boxes import Box, iou

JUMP = 0.5  # of the box's longer side, beyond where its own motion and the others' would put it
MERGED, APART = 0.6, 0.3  # IoU at which two tracks are on one target, and at which they no longer are
SHRUNK = 0.6  # of the most that the longer side has been, after the zoom that the others show
LOW, RECOVERED = 0.3, 0.5  # confidence
LASTING = 0.4  # s for which anything but a jump must hold
CALM = 2.0  # s after a doubt in which a track gets no other
CROWD = 3  # tracks whose median tells what the camera did
INERTIA = 0.5  # of a velocity, from one frame to the next


class Doubt(NamedTuple):
    frame: int  # counted from 0; where it began
    id: int
    kind: str  # jump, merge, shrink, confidence or identity
    what: str  # follows "track 7"
    other: int | None = None  # the second track of a merge


@dataclass
class _Track:
    box: Box
    longest: float  # side; neither a stride nor a fall changes that much
    velocity: tuple[float, float] | None = None
    doubted: float = -np.inf  # frame


class Doubts:
    """Give `see` each frame's rows in turn, then call `rest`. Both return doubts, which come in order of time.

    Only the live tracks and the last moment's doubts are held.
    """

    def __init__(self, fps: float, size: tuple[int, int]) -> None:
        self._size, self._lasting, self._calm = size, max(round(LASTING * fps), 1), CALM * fps
        self._tracks: dict[int, _Track] = {}
        self._since: dict[tuple[str, int, int | None], int] = {}  # the frame from which each state has held
        self._held: list[Doubt] = []

    def see(
        self,
        frame: int,
        rows: Mapping[int, tuple[Box, float]],
        anchored: Collection[int] = (),
        unsure: Collection[int] = (),
    ) -> list[Doubt]:
        """`rows` has a box and a confidence for each id. The boxes of those `anchored` are the user's own.

        Those `unsure` may be on another target from this frame on, by their tracker's own account.
        """
        known = {each: self._tracks[each] for each in rows if each in self._tracks and each not in anchored}
        self._tracks = {each: known.get(each) or _Track(box, max(box[2:])) for each, (box, _) in rows.items()}
        for doubt in self._move(frame, {each: rows[each][0] for each in known}):
            self._hold(doubt)
        for each in unsure:
            if each not in anchored:
                self._hold(Doubt(frame, each, "identity", "may be on someone else from here"))

        holding = [
            *self._merged(frame, known),
            *self._shrunk(frame, known),
            *self._unsure(frame, known, rows),
        ]
        self._since = {_state(each): self._since.get(_state(each), frame) for each in holding}
        for doubt in holding:
            if (since := self._since[_state(doubt)]) == frame - self._lasting:
                self._hold(doubt._replace(frame=since))

        due = sorted(doubt for doubt in self._held if doubt.frame <= frame - self._lasting)
        self._held = [doubt for doubt in self._held if doubt.frame > frame - self._lasting]
        return due

    def rest(self) -> list[Doubt]:
        due, self._held = sorted(self._held), []
        return due

    def _hold(self, doubt: Doubt) -> None:
        tracks = [self._tracks[each] for each in (doubt.id, doubt.other) if each is not None]
        if any(doubt.frame - track.doubted >= self._calm for track in tracks):
            self._held.append(doubt)
            for track in tracks:
                track.doubted = max(track.doubted, doubt.frame)

    def _move(self, frame: int, boxes: dict[int, Box]) -> list[Doubt]:
        """Bring the tracks up to date, and return their jumps."""
        if not boxes:
            return []
        tracks = [self._tracks[each] for each in boxes]
        before, after = np.array([track.box for track in tracks]), np.array([*boxes.values()])
        steps = after[:, :2] - before[:, :2] + (after[:, 2:] - before[:, 2:]) / 2
        velocities = np.array([track.velocity or (0, 0) for track in tracks])
        surprises, zoom = steps - velocities, 1.0
        if len(tracks) >= CROWD:
            surprises -= np.median(surprises, axis=0)
            zoom = float(np.median(after[:, 3] / before[:, 3]))
        # A target that stops dead has not jumped, and nor has one that moves with the camera.
        distances = np.minimum(np.hypot(*surprises.T), np.hypot(*steps.T))
        jumped = distances > JUMP * np.maximum(before, after)[:, 2:].max(axis=1)
        velocities = INERTIA * velocities + (1 - INERTIA) * steps
        for track, box, velocity in zip(tracks, boxes.values(), velocities.tolist(), strict=True):
            track.box, track.velocity = box, tuple(velocity)
            track.longest = max(track.longest * zoom, *box[2:])
        return [
            Doubt(frame, each, "jump", f"jumps {np.hypot(*step):.0f} px")
            for each, step, did in zip(boxes, steps, jumped, strict=True)
            if did
        ]

    def _merged(self, frame: int, tracks: dict[int, _Track]) -> list[Doubt]:
        ids = sorted(tracks)
        boxes = np.array([tracks[each].box for each in ids]).reshape(-1, 4)
        overlaps = np.triu(iou(boxes[:, None], boxes), 1)
        return [
            Doubt(frame, ids[i], "merge", f"merges with track {ids[j]}", ids[j])
            for i, j in np.argwhere(overlaps > APART).tolist()
            if overlaps[i, j] > MERGED or ("merge", ids[i], ids[j]) in self._since
        ]

    def _shrunk(self, frame: int, tracks: dict[int, _Track]) -> list[Doubt]:
        found, (width, height) = [], self._size
        for identity, track in tracks.items():
            x, y, w, h = track.box
            is_whole = x > 1 and y > 1 and x + w < width - 1 and y + h < height - 1  # the edge crops a box
            if is_whole and max(w, h) < SHRUNK * track.longest:
                found.append(Doubt(frame, identity, "shrink", f"shrinks to {w:.0f} x {h:.0f} px"))
                if self._since.get(_state(found[-1])) == frame - self._lasting:
                    track.longest = max(w, h)
        return found

    def _unsure(self, frame: int, ids: Collection[int], rows: Mapping[int, tuple[Box, float]]) -> list[Doubt]:
        return [
            Doubt(frame, each, "confidence", f"has a confidence of {rows[each][1]:.2f}")
            for each in ids
            if rows[each][1] < (RECOVERED if ("confidence", each, None) in self._since else LOW)
        ]


def _state(doubt: Doubt) -> tuple[str, int, int | None]:
    return doubt.kind, doubt.id, doubt.other
