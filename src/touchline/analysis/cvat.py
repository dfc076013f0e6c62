"""The zip file that CVAT imports as MOT 1.1, and Datumaro as `mot_seq`."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from touchline.analysis.follow import Step
from touchline.analysis.own_columns import cell_of
from touchline.core.backups import set_aside
from touchline.core.files import atomic
from touchline.core.track_rows import FORMATS

COMMENT = b"Touchline tracks"  # tells an earlier run's file from one that CVAT exported
LABEL, USUAL_LABEL = ("label", "class", "classname"), "player"
FOR_ZERO = 2**31  # above every id; CVAT would take the rows of id 0 for loose boxes


@contextmanager
def cvat_archive(path: Path, say: Callable[[str], None]) -> Iterator[Callable[[Step], None]]:
    """A function that adds a step. The file appears once the block succeeds."""
    classes: dict[str, int] = {}

    def add(step: Step) -> None:
        for identity, seen in step.tracks.items():
            label = cell_of(step.cells.get(identity, {}), LABEL) or USUAL_LABEL
            end = f",{classes.setdefault(label, len(classes) + 1)},1\n"
            form = FORMATS["mot"]._replace(row_end=end)
            rows.write(form.row(step.frame + 1, identity or FOR_ZERO, *seen).encode())

    with atomic(path) as temporary:
        with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = COMMENT
            with archive.open("gt/gt.txt", "w", force_zip64=True) as rows:
                yield add
            archive.writestr("gt/labels.txt", "\n".join(classes or [USUAL_LABEL]))
        if path.is_file() and not _is_ours(path):
            say(f"{path} was not as `track` writes it, so it is kept as {set_aside(path)}")
    say(
        f"import {path} as MOT 1.1 into a CVAT task that has the labels: {', '.join(classes or [USUAL_LABEL])}"
    )


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == COMMENT
    except zipfile.BadZipFile:
        return False
