"""Files that read as starting boxes, but are more likely something else."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from touchline.core import columns
from touchline.core.box_tables import BoxTable
from touchline.core.boxes import areas, bounding_boxes, iou
from touchline.core.errors import InputError
from touchline.core.limits import MAX_BOXES
from touchline.footage.frames import Frames

SAME_TARGET = 0.5  # IoU between one target's boxes in neighbouring frames
SOON = 10  # frames; a detector may be run on only one in so many
SHRINKS = 0.25  # the area of typical corners' box, against that of the same numbers as x, y, w, h
PICTURE = ("image", "img", "frame", "video", "original")  # before width and height
DESCRIPTIVE = re.compile(  # names of columns that say what a box holds, and not when
    r"|index|unnamed0|cls|conf(idence)?|score|area|visib.*|occlu.*|truncated|number"
    r"|(class|label|category|type|team|player|person|target|object|track|jersey|shirt|role|name).*"
)


def refuse_detections(path: Path, frames: np.ndarray, boxes: np.ndarray) -> None:
    """Rows without an id each begin a track, so a detector's would follow every target many times over."""
    order = frames.argsort(kind="stable")[: 2 * MAX_BOXES]
    frames, boxes = frames[order], boxes[order]
    listed = np.unique(frames)
    is_dense = (listed[2:] - listed[:-2] == 2).any()
    if is_dense or any(
        after - before <= SOON
        and iou(boxes[frames == after, None], boxes[frames == before]).max() > SAME_TARGET
        for before, after in pairwise(listed)
    ):
        raise InputError(
            f"{path}: has boxes without ids in frame after frame, as detections do, and each would begin a "
            "track; keep one frame's rows, or add a column named id, or give the file to --detections"
        )


def refuse_centres(given: BoxTable) -> None:
    """For a file without ids, where a detector's columns do not say whether x and y are a corner."""
    names = given.table.names
    is_corner = columns.box_columns(names) == ("size", columns.ROBOFLOW[:4])
    is_export = "confidence" in names and columns.first_of(("class", "classname", "classid"), names)
    if is_corner and is_export and not columns.explicit_columns(names):
        raise InputError(
            f"{given.table.path}: has a detector's columns, whose x,y may be the centre, as Roboflow's is; "
            "rename them cx,cy, or left,top if they are the corner"
        )


def unknown_counts(given: BoxTable) -> list[str]:
    """The columns of whole numbers whose names say nothing, so that they may hold frames or ids."""
    table, layout = given.table, columns.box_columns(given.table.names)
    known = {*columns.KNOWN, *columns.MAYBE_ID, *columns.USE_FLAGS, *columns.IGNORE_FLAGS, *table.text}
    known |= {prefix + side for prefix in PICTURE for side in ("width", "height")}
    known |= set(layout.names if layout else ())
    unknown = (name for name in table.names if name not in known and not DESCRIPTIVE.fullmatch(name))
    return [name for name in unknown if (table.column(name) % 1 == 0).all()]


def check_unknown_columns(given: BoxTable, notes: list[str]) -> None:
    """For a file without frames. One that has them mostly puts them before the box, and in order."""
    table, layout, counts = given.table, columns.box_columns(given.table.names), unknown_counts(given)
    assert layout is not None
    for name in counts:
        values, leads = table.column(name), table.names.index(name) < table.names.index(layout.names[0])
        if leads and values[-1] > 1 and (np.diff(values, prepend=0) >= 0).all():
            raise InputError(
                f"{table.path}: its column {name!r} may hold frames; name it frame if it does, and else id or label"
            )
    if counts:
        notes.append(
            f"{table.path}: copied as text, columns that are not named frame or id: {', '.join(counts)}"
        )


def check_one_frame(given: BoxTable, boxes: np.ndarray, source: Frames | None, notes: list[str]) -> None:
    """For a file without frames or ids, which may yet be targets over time."""
    table, repeats = given.table, np.tril(iou(boxes[:, None], boxes), -1).max(axis=1) > SAME_TARGET
    counts = unknown_counts(given)
    if repeats.mean() >= 0.5 and (counts or (source and len(given.boxes) == source.count)):
        advice = (
            f"if {' or '.join(counts)} holds frames or ids, name it frame or id" if counts else "keep row 1"
        )
        raise InputError(
            f"{table.path}: its rows look like the same targets in frame after frame, but each would begin a "
            f"track; {advice}, or give each target an id"
        )
    if repeats.mean() >= 0.5:
        notes.append(f"{table.path}: most rows overlap an earlier one, yet each begins a track of its own")


def check_picture(given: BoxTable, rows: np.ndarray, size: tuple[int, int]) -> None:
    """For a file that says how large a picture these rows were drawn on."""
    table, boxes = given.table, given.boxes[rows]
    if "originalwidth" in table.names and (boxes[:, :2] + boxes[:, 2:] <= 100.01).all() and max(size) > 100:
        raise InputError(
            f"{table.path}: its boxes look like percentages, as Label Studio writes; give pixels"
        )
    for prefix in PICTURE:
        if set(names := [f"{prefix}width", f"{prefix}height"]) <= set(table.names):
            stated = np.column_stack([table.column(name)[rows] for name in names])
            if len(others := stated[(stated > 0).all(axis=1) & (stated != size).any(axis=1)]):
                raise InputError(
                    f"{table.path}: was drawn on a picture of {others[0, 0]:g}x{others[0, 1]:g}, but the frames are "
                    f"{size[0]}x{size[1]}; scale the boxes, and correct or remove those two columns"
                )


def check_corners(path: Path, boxes: np.ndarray, size: tuple[int, int], notes: list[str]) -> None:
    """For a file without a header, whose every row would also be a box in the picture as two corners."""
    near, far = boxes[:, :2], boxes[:, 2:]
    if not ((near >= 0) & (near < far) & (far <= size)).all():
        return
    advice = "add a header that names the columns x1,y1,x2,y2, or x,y,w,h if they are sizes"
    all_shrink = (areas(bounding_boxes(boxes)) < SHRINKS * areas(boxes)).all()
    if (near + far > np.add(size, 1)).any() or (all_shrink and len(boxes) > 1):
        raise InputError(f"{path}: its boxes fit the {size[0]}x{size[1]} frame better as corners; {advice}")
    if all_shrink:
        notes.append(f"{path}: read as x,y,w,h, though it would also fit as corners; to be sure, {advice}")
