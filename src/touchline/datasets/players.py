"""The player protocol: single-player runs, and their occlusions, from the labels of a whole clip."""

from typing import NamedTuple

import numpy as np

from touchline.core.boxes import areas, intersect, iou
from touchline.datasets.clip import Target

MARGIN = 5  # px inside the image, at a run's start
CLEAR_IOU = 0.1  # the most that anybody may overlap the target at a run's start
MIN_FRAMES = 100
COVERED = 0.25  # the share of the target's box that another must cover to occlude it
BEHIND = 0.05  # × the target's height; whoever's feet are further up the image than this is behind it
MIN_OCCLUDED = 3  # frames; fewer are label noise
LEAD = range(10, 31)  # frames from a sampled run's start to its crossing

OCCLUSIONS = ("team-mate", "opponent", "several", "occluded")
OPEN_PLAY = "open play"


class Labels(NamedTuple):
    boxes: np.ndarray  # [frames, people, 4], NaN where absent
    ids: np.ndarray
    teams: np.ndarray  # "" for a referee, or where unknown
    size: tuple[int, int]


def player_runs(clip: str, labels: Labels) -> list[tuple[Target, int]]:
    """Each unbroken stretch of one person's labels from its first clear frame, with that person's column."""
    runs = []
    for person, identity in enumerate(labels.ids):
        for begin, end in stretches(~np.isnan(labels.boxes[:, person, 0])):
            clear = np.flatnonzero(_is_clear(labels, person, begin, end)) + begin
            if len(clear) and end - clear[0] >= MIN_FRAMES:
                name = f"{clip}_{identity}_{clear[0] + 1}"
                runs.append((_target(name, labels, person, int(clear[0]), end), person))
    return runs


def crossing_sample(whole: list[tuple[Target, int]], labels: Labels, runs: int, frames: int) -> list[Target]:
    """Pieces of `frames` frames that start clear just before an occlusion: the most occluded, one a run."""
    best = []
    for target, person in whole:
        occluded = target.tags.get("occluded", np.zeros(len(target), bool))
        clear = _is_clear(labels, person, target.first, target.first + len(target)) & ~occluded
        pieces = []
        for onset, _ in stretches(occluded):
            starts = [onset - lead for lead in LEAD if 0 <= onset - lead <= len(target) - frames]
            pieces += [(occluded[row : row + frames].sum(), row) for row in starts if clear[row]][:1]
        if pieces:
            count, row = max(pieces)
            name, begin = f"{target.name.rpartition('_')[0]}_{target.first + row + 1}", target.first + row
            best.append((-count, name, _target(name, labels, person, begin, begin + frames)))
    return [target for *_, target in sorted(best, key=lambda piece: piece[:2])[:runs]]


def stretches(flags: np.ndarray) -> list[list[int]]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def _is_clear(labels: Labels, person: int, begin: int, end: int) -> np.ndarray:
    own, others = labels.boxes[begin:end, person], np.delete(labels.boxes[begin:end], person, axis=1)
    inside = (own[:, :2] >= MARGIN) & (own[:, :2] + own[:, 2:] <= np.subtract(labels.size, MARGIN))
    return inside.all(axis=1) & (iou(own[:, None], others) <= CLEAR_IOU).all(axis=1)


def _target(name: str, labels: Labels, person: int, begin: int, end: int) -> Target:
    everyone = labels.boxes[begin:end]
    own, team = everyone[:, [person]], labels.teams[person]
    touching = areas(intersect(own, everyone)) >= COVERED * areas(own)
    touching[:, person] = False
    in_front = everyone[..., 1] + everyone[..., 3] >= own[..., 1] + own[..., 3] * (1 - BEHIND)
    occluders = touching & in_front
    both_play = (labels.teams != "") & (team != "")
    kinds = (
        (occluders & both_play & (labels.teams == team)).any(axis=1),
        (occluders & both_play & (labels.teams != team)).any(axis=1),
        occluders.any(axis=1) & (touching.sum(axis=1) > 1),
        occluders.any(axis=1),
    )
    tags = {tag: rows for tag, rows in zip(OCCLUSIONS, kinds, strict=True) if rows.sum() >= MIN_OCCLUDED}
    everywhere = np.ones(end - begin, bool)
    return Target(name, own[:, 0], everywhere, everywhere, first=begin, tags=tags or {OPEN_PLAY: everywhere})
