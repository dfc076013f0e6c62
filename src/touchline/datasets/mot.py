"""MOT folders, such as SoccerNet-Tracking and SportsMOT: img1/ or one video, gt/gt.txt and gameinfo.ini."""

from functools import partial
from pathlib import Path

import numpy as np

from touchline.core.box_tables import read_box_table
from touchline.core.boxes import has_area
from touchline.core.errors import InputError
from touchline.core.files import read_ini
from touchline.datasets.clip import Clip, DamagedClip
from touchline.datasets.players import Labels, crossing_sample, player_runs
from touchline.footage.frames import Frames, open_frames

MARKER = "gt/gt.txt"
VIDEO_SUFFIXES = {".mp4", ".mkv", ".mov", ".avi", ".webm", ".m4v", ".ts"}
MAX_CELLS = 50_000_000  # frames × ids; a 45-minute half with 700 ids
BALL_ASPECT, BALL_HEIGHT = 1.3, 0.4  # height / width, and height / the typical id's


def load(folder: Path, last_frame: int | None = None, sample: dict[str, int] | None = None) -> Clip:
    """One clip's single-player runs, up to `last_frame`, or else a sample of its crossings."""
    labels = read_labels(folder, last_frame)
    runs = player_runs(folder.name, labels)
    targets = crossing_sample(runs, labels, **sample) if sample else [target for target, _ in runs]
    return Clip(folder.name, targets, partial(_frames, folder, len(labels.boxes)))


def read_labels(folder: Path, last_frame: int | None = None) -> Labels:
    """Everyone's boxes, the ball left out. Pixels are taken to count from 0, as in SoccerNet."""
    path = folder / MARKER
    rows = _rows(path, last_frame)
    frames = rows[:, 0].astype(int) - 1
    ids, columns = np.unique(rows[:, 1].astype(int), return_inverse=True)
    if not 0 < (frames.max(initial=0) + 1) * len(ids) <= MAX_CELLS:
        raise InputError(f"{path}: frames × ids must be from 1 to {MAX_CELLS:,}")
    boxes = np.full((frames.max() + 1, len(ids), 4), np.nan)
    boxes[frames, columns] = rows[:, 2:6]
    if (clash := (boxes[frames, columns] != rows[:, 2:6]).any(axis=1)).any():
        raise InputError(f"{path}: frame {rows[clash][0, 0]:g} has two boxes for id {rows[clash][0, 1]:g}")
    roles = read_ini(folder / "gameinfo.ini")
    described = [roles.get(f"trackletid_{identity}", "").split(";")[0].lower().split() for identity in ids]
    looks = zip(described, _looks_like_ball(boxes), strict=True)
    is_ball = np.array(["ball" in words if words else is_round for words, is_round in looks])
    teams = np.array([words[-1] if "team" in words else "" for words in described])
    return Labels(boxes[:, ~is_ball], ids[~is_ball], teams[~is_ball], _size(folder))


def _rows(path: Path, last_frame: int | None) -> np.ndarray:
    """Frame, id, x, y, w, h of the boxes that count."""
    labels = read_box_table(path, eight="mot")
    if labels.frames is None or labels.ids is None:
        lacking = " or ".join(["frame"] * (labels.frames is None) + ["id"] * (labels.ids is None))
        raise InputError(
            f"{path}: has no {lacking} column; give rows of frame,id,x,y,w,h, or name the columns so"
        )
    rows = np.column_stack([labels.frames, labels.ids, labels.boxes])
    if not (np.isfinite(rows[:, :2]).all() and (rows[:, :2] % 1 == 0).all()):
        raise InputError(f"{path}: rows must be frame,id,x,y,w,h with whole frames and ids")
    if labels.frames.min() < 1:
        raise InputError(f"{path}: frames must count from 1, but one is {labels.frames.min():g}")
    if labels.ids.max() < 0:
        raise InputError(f"{path}: no row has an id, so these are detections, not labels")
    return rows[has_area(labels.boxes) & ~labels.ignored() & (labels.frames <= (last_frame or np.inf))]


def _looks_like_ball(boxes: np.ndarray) -> np.ndarray:
    """For ids without a role: one that is round and far shorter than the rest."""
    width, height = np.nanmedian(boxes[..., 2:], axis=0).T
    return (height < BALL_ASPECT * width) & (height < BALL_HEIGHT * np.median(height))


def _size(folder: Path) -> tuple[int, int]:
    info = read_ini(folder / "seqinfo.ini")
    width, height = info.get("imwidth", ""), info.get("imheight", "")
    return (int(width), int(height)) if width.isdigit() and height.isdigit() else _frames(folder, 0).size


def _video(path: Path) -> Frames:
    try:
        frames = open_frames(path)
        frames.time_of(frames.count - 1)  # Counting scans the file, which finds a truncated one.
    except InputError as error:
        raise DamagedClip(str(error).replace(str(path), f"{path.parent.name}/{path.name}")) from error
    return frames


def _frames(folder: Path, labelled: int) -> Frames:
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
