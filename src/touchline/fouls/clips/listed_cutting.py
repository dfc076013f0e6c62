"""Cut the fouls that a table lists out of any video, into MVFoul's layout."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from touchline.core.cells import guarded
from touchline.core.columns import plain_names
from touchline.core.errors import InputError
from touchline.core.files import write_json
from touchline.datasets.foul_labels import SPELLINGS
from touchline.datasets.mvfoul import ANNOTATIONS
from touchline.datasets.soccernet_v2 import Half
from touchline.fouls.clips.cutting import OpenHalf, clip_record, cut_clip, side_by_side
from touchline.fouls.clips.destination import filling
from touchline.fouls.clips.foul_list import ListedFoul, distinct, read_fouls
from touchline.fouls.clips.match_clock import KickOff

INDEX = "clips.csv"


def cut_listed(
    *, video: Path, times: Path, out: Path, kick_offs: Sequence[KickOff] = (), threads: int = 1
) -> dict[str, Any]:
    """Cut a clip for each row and return the annotations. A row that has none is named, and stays in the index."""
    if not video.is_file():
        raise InputError(
            f"{video}: " + ("--times needs one video file" if video.exists() else "no such file")
        )
    source = OpenHalf(Half(video, 0.0))
    fouls = read_fouls(times, source.video.duration, kick_offs)
    actions: dict[str, Any] = {}
    skipped, clips = [], []
    with filling(out) as root:

        def cut(row: int) -> dict[str, Any] | None:
            if (seconds := fouls[row].seconds) is None:
                return None
            padding = cut_clip(source, position := round(seconds * 1000), root / f"{row}/clip_0.mp4")
            return padding and clip_record("", None, position, padding, live=True)

        for row, clip in enumerate(side_by_side(cut, range(len(fouls)), threads)):
            foul, folder = fouls[row], f"action_{len(actions)}"
            clips.append(f"{folder}/clip_0.mp4" if clip else "")
            if clip is None:
                skipped.append(
                    f"{foul.place}: {'has no time' if foul.seconds is None else 'is outside the video'}"
                )
                continue
            (root / str(row)).rename(root / folder)
            clip["Url"] = f"Dataset/{folder}/clip_0"
            record = {"UrlLocal": video.name, **_labels(foul), "Columns": foul.cells, "Clips": [clip]}
            actions[str(len(actions))] = record
        if not actions:
            raise InputError(f"no clip was cut: {skipped[0]}")
        annotations = {
            "Set": "clips",
            "Number of actions": len(actions),
            "Skipped": skipped,
            "Actions": actions,
        }
        write_json(root / ANNOTATIONS, annotations)
        _write_index(root / INDEX, fouls, clips)
    return annotations


def _labels(foul: ListedFoul) -> dict[str, str]:
    """The fields that training reads, from columns of their names."""
    cells = dict(zip(plain_names(list(foul.cells)), foul.cells.values(), strict=True))
    return {field: cells.get(plain_names([field])[0], "") for field in SPELLINGS}


def _write_index(path: Path, fouls: Sequence[ListedFoul], clips: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel knows UTF-8 by that mark.
        table = csv.writer(file)
        table.writerow(map(guarded, distinct([*fouls[0].cells, "clip", "cut at (s)"])))
        for foul, clip in zip(fouls, clips, strict=True):
            cells = map(guarded, foul.cells.values())
            table.writerow([*cells, clip, round(foul.seconds or 0, 3) if clip else ""])
