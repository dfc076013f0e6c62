"""The tables that `touchline track` writes."""

import re
from pathlib import Path
from typing import NamedTuple


class TableFormat(NamedTuple):
    header: str
    row_end: str
    least_confidence: float = 0.0

    def row(self, frame: int, identity: int, box: tuple[float, ...], confidence: float) -> str:
        (x, y, w, h), confidence = box, max(confidence, self.least_confidence)
        return f"{frame},{identity},{x:.2f},{y:.2f},{w:.2f},{h:.2f},{confidence:.3f}{self.row_end}"


FORMATS = {
    "csv": TableFormat("frame,id,x,y,w,h,confidence\n", "\n"),
    # Class 1, fully visible, and an unused column. Tools that load the rows as labels drop a confidence of 0.
    "mot": TableFormat("", ",1,1,-1\n", least_confidence=0.001),
}
SEVEN = rb"\d+,\d+(,-?\d+\.\d\d){4},\d\.\d{3}"
ROW = re.compile(SEVEN + rb"(,1,1,-1|,-1,-1,-1)?\n")  # the second is 0.1.0's
LONGER_ROW = re.compile(SEVEN + b",")


def is_track_output(path: Path, header: str = FORMATS["csv"].header) -> bool:
    """Labels, and tables that a spreadsheet has saved, have other columns or numbers of decimals.

    `header` is that of a table with more columns than the usual seven, which then counts too.
    """
    usual = FORMATS["csv"].header
    with path.open("rb") as file:
        if header not in ("", usual) and file.readline() == header.encode():
            return all(map(LONGER_ROW.match, file))
        file.seek(0)
        return all(ROW.fullmatch(line) or line == usual.encode() for line in file)
