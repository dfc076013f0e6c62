"""MOT folders, such as SoccerNet-Tracking and SportsMOT: img1/ or one video, gt/gt.txt and gameinfo.ini."""

from functools import partial
from os.path import abspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from touchline.core.box_tables import BoxTable, read_box_table
from touchline.core.boxes import has_area
from touchline.core.columns import first_of
from touchline.core.errors import InputError, note
from touchline.core.files import read_ini, read_text
from touchline.datasets.clip import Clip, DamagedClip
from touchline.datasets.players import Labels, crossing_sample, player_runs

if TYPE_CHECKING:  # Scoring needs no OpenCV, which is slow to import.
    from touchline.footage.frames import Frames

MARKER = "gt/gt.txt"
VIDEO_SUFFIXES = {".mp4", ".mkv", ".mov", ".avi", ".webm", ".m4v", ".ts"}
MAX_CELLS = 50_000_000  # frames × ids; a 45-minute half with 700 ids
BALL_ASPECT, BALL_HEIGHT = 1.3, 0.4  # height / width, and height / the typical id's

# How a row of truth counts among many targets. A result on a distractor is neither right nor wrong.
UNUSED, SCORED, DISTRACTOR = range(3)
PEDESTRIAN, CLASSES = 1, range(1, 14)  # MOTChallenge's
DISTRACTORS = (2, 7, 8, 12)  # a person on a vehicle, a static person, a likeness, a reflection
MOT20_DISTRACTOR = 6  # a vehicle without a motor


class Truth(NamedTuple):
    """All the labels of a sequence. The arrays have an entry for each row."""

    name: str
    rows: np.ndarray  # frame (from 1), id, x, y, w, h
    roles: np.ndarray
    is_ball: np.ndarray
    length: int | None  # in frames, if seqinfo.ini says
    last_frame: int | None

    def without_ball(self) -> "Truth":
        return self._replace(roles=np.where(self.is_ball, DISTRACTOR, self.roles))


def load(folder: Path, last_frame: int | None = None, sample: dict[str, int] | None = None) -> Clip:
    """One clip's single-player runs, up to `last_frame`, or else a sample of its crossings."""
    labels = read_labels(folder, last_frame)
    runs = player_runs(folder.name, labels)
    targets = crossing_sample(runs, labels, **sample) if sample else [target for target, _ in runs]
    return Clip(folder.name, targets, partial(_frames, folder, len(labels.boxes)))


def read_labels(folder: Path, last_frame: int | None = None) -> Labels:
    """Everyone's boxes, the ball left out. Pixels are taken to count from 0, as in SoccerNet."""
    path, truth = folder / MARKER, read_everyone(folder, last_frame)
    rows = truth.rows[(truth.roles == SCORED) & ~truth.is_ball & has_area(truth.rows[:, 2:])]
    frames = rows[:, 0].astype(int) - 1
    ids, columns = np.unique(rows[:, 1].astype(int), return_inverse=True)
    if not 0 < (frames.max(initial=0) + 1) * len(ids) <= MAX_CELLS:
        raise InputError(f"{path}: frames × ids must be from 1 to {MAX_CELLS:,}")
    boxes = np.full((frames.max() + 1, len(ids), 4), np.nan)
    boxes[frames, columns] = rows[:, 2:6]
    teams = np.array([words[-1] if "team" in words else "" for words in _described(folder, ids)])
    return Labels(boxes, ids, teams, _size(folder))


def read_clip(dataset: dict[str, Any], name: str) -> Truth:
    """All the labels of a dataset's clip, up to its `last_frame`."""
    last = dataset.get("last_frame")
    return read_everyone(Path(dataset["path"], name), last.get(name) if isinstance(last, dict) else last)


def read_everyone(source: Path, last_frame: int | None = None) -> Truth:
    """From a sequence's folder, or from a file of labels wherever it lies."""
    path = source / MARKER if source.is_dir() else source
    table = read_box_table(path, eight="mot")
    rows = track_rows(table, table.frames)
    if np.isnan(rows[:, 1]).any():
        raise InputError(f"{path}: rows must be frame,id,x,y,w,h with whole frames and ids")
    is_in_sequence = path.absolute().parent.name == "gt"
    folder = source if source.is_dir() else path.absolute().parents[int(is_in_sequence)]
    name = Path(abspath(folder)).name if is_in_sequence else path.stem  # noqa: PTH100 (a link keeps its name)
    is_number = np.isfinite(table.boxes)
    if broken := (is_number.any(axis=1) & ~is_number.all(axis=1)).sum():
        note(f"{path}: not used, rows that lack part of their box: {broken}")
    kept = np.isfinite(rows).all(axis=1) & (rows[:, 0] <= (last_frame or np.inf)) & ~repeated(path, rows)
    rows, roles = rows[kept], _roles(table, name)[kept]
    length = read_ini(folder / "seqinfo.ini").get("seqlength", "")
    is_ball = np.isin(rows[:, 1], _balls(folder, rows[roles == SCORED]))
    return Truth(name, rows, roles, is_ball, int(length) if length.isdigit() else None, last_frame)


def track_rows(table: BoxTable, frames: np.ndarray | None) -> np.ndarray:
    """Frame, id, x, y, w, h of labels or results. A row may lack its id or its box."""
    path = table.table.path
    if frames is None or table.ids is None:
        lacking = " or ".join(["frame"] * (frames is None) + ["id"] * (table.ids is None))
        raise InputError(
            f"{path}: has no {lacking} column; give rows of frame,id,x,y,w,h, or name the columns so"
        )
    if not np.isfinite(frames).all() or (frames % 1 > 0).any() or (table.ids % 1 > 0).any():
        raise InputError(f"{path}: rows must be frame,id,x,y,w,h with whole frames and ids")
    if frames.min() < 1:
        raise InputError(f"{path}: frames must count from 1, but one is {frames.min():g}")
    if np.nanmax(table.ids) < 0:
        raise InputError(f"{path}: no row has an id, so these are detections, not labels or tracks")
    return np.column_stack([frames, table.ids, table.boxes])


def repeated(path: Path, rows: np.ndarray) -> np.ndarray:
    """The rows that copy an earlier one. Two different boxes for an id in one frame are refused."""
    order = np.lexsort((rows[:, 1], rows[:, 0]))
    order = order[np.isfinite(rows[order]).all(axis=1)]
    same = rows[order[1:]] == rows[order[:-1]]
    if len(clash := rows[order[1:][same[:, :2].all(axis=1) & ~same.all(axis=1)]]):
        raise InputError(f"{path}: frame {clash[0, 0]:g} has two boxes for id {clash[0, 1]:g}")
    return np.isin(np.arange(len(rows)), order[1:][same.all(axis=1)])


def _roles(labels: BoxTable, sequence: str) -> np.ndarray:
    """MOTChallenge's rules where the classes are its own, and otherwise only the flag to ignore a row."""
    table, roles = labels.table, np.where(labels.ignored(), UNUSED, SCORED)
    if column := first_of(("class", "classid"), table.names):
        classes = table.column(column)
    elif not labels.has_header and table.rows.shape[1] > len(table.names):
        classes = table.rows[:, len(table.names)]
    else:
        return roles
    legend = table.path.with_name("labels.txt")  # CVAT numbers a user's own classes in the order of this file
    is_own = legend.is_file() and not read_text(legend).lower().lstrip().startswith("pedestrian")
    if is_own or PEDESTRIAN not in classes or not np.isin(classes, CLASSES).all():
        return roles
    distractors = [*DISTRACTORS, *[MOT20_DISTRACTOR] * sequence.upper().startswith("MOT20")]
    return np.select([np.isin(classes, distractors), classes == PEDESTRIAN], [DISTRACTOR, roles], UNUSED)


def sides_of(folder: Path, ids: np.ndarray) -> dict[int, str]:
    """The team of each of these ids that gameinfo.ini calls an outfield player."""
    roles = zip(ids, _described(folder, ids), strict=True)
    return {int(identity): words[-1] for identity, words in roles if words[:2] == ["player", "team"]}


def _described(folder: Path, ids: np.ndarray) -> list[list[str]]:
    roles = read_ini(folder / "gameinfo.ini")
    return [roles.get(f"trackletid_{int(identity)}", "").split(";")[0].lower().split() for identity in ids]


def _balls(folder: Path, rows: np.ndarray) -> np.ndarray:
    """The ids that gameinfo.ini calls a ball; and of those without a role, any that is round and very short."""
    rows = rows[has_area(rows[:, 2:])]
    rows = rows[rows[:, 1].argsort()]
    ids, starts = np.unique(rows[:, 1], return_index=True)
    if not len(ids):
        return ids
    width, height = np.transpose([np.median(sizes, axis=0) for sizes in np.split(rows[:, 4:], starts[1:])])
    is_round = (height < BALL_ASPECT * width) & (height < BALL_HEIGHT * np.median(height))
    looks = zip(_described(folder, ids), is_round, strict=True)
    return ids[["ball" in words if words else seems for words, seems in looks]]


def _size(folder: Path) -> tuple[int, int]:
    info = read_ini(folder / "seqinfo.ini")
    width, height = info.get("imwidth", ""), info.get("imheight", "")
    return (int(width), int(height)) if width.isdigit() and height.isdigit() else _frames(folder, 0).size


def _video(path: Path) -> "Frames":
    from touchline.footage.frames import open_frames

    try:
        frames = open_frames(path)
        frames.time_of(frames.count - 1)  # Counting scans the file, which finds a truncated one.
    except InputError as error:
        raise DamagedClip(str(error).replace(str(path), f"{path.parent.name}/{path.name}")) from error
    return frames


def _frames(folder: Path, labelled: int) -> "Frames":
    from touchline.footage.frames import open_frames

    info = read_ini(folder / "seqinfo.ini")
    images = folder / info.get("imdir", "img1")
    videos = [path for path in folder.glob("[!.]*") if path.suffix.lower() in VIDEO_SUFFIXES]
    if not images.is_dir() and len(videos) != 1:
        raise InputError(f"{folder}: needs {images.name}/ or exactly one video, but has {len(videos)} videos")
    frames = open_frames(images) if images.is_dir() else _video(videos[0])
    stated = info.get("seqlength", "")
    if labelled and (size := _size(folder)) != frames.size:
        sizes = ["{}x{}".format(*each) for each in (size, frames.size)]
        raise InputError(
            f"{folder / 'seqinfo.ini'}: gives the size {sizes[0]}, but the frames are {sizes[1]}"
        )
    if frames.count < labelled:
        raise InputError(
            f"{folder / MARKER}: labels reach frame {labelled}, but there are {frames.count} frames"
        )
    if stated.isdigit() and frames.count != int(stated):
        raise InputError(
            f"{folder / 'seqinfo.ini'}: seqLength is {stated}, but there are {frames.count} frames"
        )
    return frames
