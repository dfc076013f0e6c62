"""The job that finds and follows everyone in each clip, beside other linkers on the same detections."""

import csv
import itertools
import time
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from touchline.benchmark.many import MEASURES
from touchline.benchmark.many.counts import count
from touchline.benchmark.many.people import confidence_area, right_teams, true_ids
from touchline.benchmark.many.results import write_tracks
from touchline.core.boxes import bounding_boxes
from touchline.core.files import atomic
from touchline.datasets.layouts import Dataset, clip_names, load_clip
from touchline.datasets.mot import Truth, read_clip, sides_of
from touchline.footage.frames import Frames
from touchline.players.match import follow_everyone
from touchline.players.observe import Observation, detected, observe
from touchline.players.people import ON_PITCH

OURS = "touchline"
# The class in the `trackers` package, and the best of a few settings on the two clips of `subset`.
PEERS: dict[str, tuple[str, dict[str, Any]]] = {
    "bytetrack": ("ByteTrackTracker", {}),
    "oc-sort": (
        "OCSORTTracker",
        {"high_conf_det_threshold": 0.4, "minimum_iou_threshold": 0.1, "lost_track_buffer": 60},
    ),
    "bot-sort": (
        "BoTSORTTracker",
        {
            "track_activation_threshold": 0.55,
            "high_conf_det_threshold": 0.35,
            "lost_track_buffer": 75,
            "minimum_iou_threshold_first_assoc": 0.1,
            "minimum_iou_threshold_second_assoc": 0.3,
        },
    ),
}
COLUMNS = ("clip", "linker", *MEASURES, "ids", "people", "team", "roc", "frames", "height", "seconds")


def follow(*, dataset: Dataset, scores: Path, boxes: Path) -> None:
    """A row for each clip and linker, and their boxes in MOT's format. The peers run if they are installed."""
    with atomic(boxes) as folder, atomic(scores) as temporary, temporary.open("w", newline="") as file:
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writeheader()
        for place, name in enumerate(clip_names(dataset)):
            frames, truth = load_clip(dataset, name).open(), read_clip(dataset, name).without_ball()
            stop, people = int(truth.rows[:, 0].max()), np.unique(truth.rows[~truth.is_ball, 1])
            if not place:
                _ours(frames, min(stop, 10))  # compiles the kernels
            began = time.perf_counter()
            observations, rows, teams = _ours(frames, stop)
            timing = {"frames": stop, "height": frames.size[1], "seconds": time.perf_counter() - began}
            more = {
                OURS: timing | _of_people(rows, teams, truth, sides_of(Path(dataset["path"], name), people))
            }
            tracks = {OURS: rows[:, :6]}
            for peer, design in PEERS.items() if find_spec("trackers") else ():
                tracks[peer] = _theirs(*design, observations, frames)
            for linker, found in tracks.items():
                (folder / linker).mkdir(parents=True, exist_ok=True)
                write_tracks(folder / linker / f"{name}.txt", found)
                row = {
                    "clip": name,
                    "linker": linker,
                    "ids": len(np.unique(found[:, 1])),
                    "people": len(people),
                }
                table.writerow(row | count(truth.rows, found, truth.roles).scores() | more.get(linker, {}))


def _ours(frames: Frames, stop: int) -> tuple[list[Observation], np.ndarray, np.ndarray]:
    observations = list(observe(frames.read(0, stop), detected))
    found = enumerate(follow_everyone(observations, frames.size, frames.fps), start=1)
    seen = [(frame, key, each) for frame, players in found for key, each in players.items()]
    rows = np.array([(frame, key, *each.box, each.confidence) for frame, key, each in seen]).reshape(-1, 7)
    return observations, rows, np.array([each.team for *_, each in seen])


def _of_people(rows: np.ndarray, teams: np.ndarray, truth: Truth, sides: dict[int, str]) -> dict[str, float]:
    people = true_ids(truth.rows[~truth.is_ball], rows)
    is_on, is_player = np.isfinite(people), np.isin(people, list(sides))
    return {
        "team": right_teams(np.array([sides[int(each)] for each in people[is_player]]), teams[is_player]),
        "roc": confidence_area(rows[is_on, 1], people[is_on], rows[is_on, 6]),
    }


def _theirs(
    name: str, settings: dict[str, Any], observations: Iterable[Observation], frames: Frames
) -> np.ndarray:
    """They get only the detections that are on the pitch, which helps them."""
    import supervision
    import trackers

    tracker, rows = getattr(trackers, name)(frame_rate=frames.fps, **settings), [np.empty((0, 6))]
    images = frames.read() if getattr(tracker, "enable_cmc", False) else itertools.repeat(None)
    for frame, (seen, image) in enumerate(zip(observations, images, strict=False), start=1):
        kept = ~(seen.depths <= ON_PITCH)
        corners = seen.boxes[kept].reshape(-1, 2, 2).cumsum(axis=1).reshape(-1, 4)
        out = tracker.update(supervision.Detections(corners, confidence=seen.strengths[kept]), image)
        linked = np.column_stack([np.full(len(out), frame), out.tracker_id, bounding_boxes(out.xyxy)])
        rows.append(linked[linked[:, 1] >= 0])
    return np.vstack(rows)
