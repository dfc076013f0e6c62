"""The quick way through a file that holds nothing but rows of decimal numbers, as programs write them."""

import io
from pathlib import Path

import numpy as np

MAX_BYTES = 2_000_000  # since the file is held several times over
WORTH_SCIPY = 30_000  # bytes from which a file is taken for one of a set that repays SciPy's slow import
DIGITS, SEPARATORS = b"0123456789", b",\t "
ONE_A_LINE = bytes.maketrans(SEPARATORS, b"\n" * len(SEPARATORS))
EXACT = 2**53  # whole numbers up to this are the same as floats


def plain_rows(path: Path, columns: int) -> np.ndarray | None:
    """None for any other file."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            return None
        with path.open("rb") as file:
            opening = file.readline(1000)
            if opening.translate(ONE_A_LINE).count(b"\n") != columns:
                return None
            data = opening + file.read()
    except OSError:
        return None
    data = (data.replace(b"\r\n", b"\n") if b"\r" in data else data).rstrip(b"\n") + b"\n"
    marks = data.translate(None, DIGITS)
    skeleton = marks.translate(None, b".-+e")
    rows, separator = len(skeleton) // columns, skeleton[:1]
    if separator not in SEPARATORS or skeleton != (separator * (columns - 1) + b"\n") * rows:
        return None
    try:
        values = _parsed(data.translate(ONE_A_LINE), marks, rows * columns).reshape(rows, columns)
    except ValueError:  # such as an empty cell
        return None
    # pandas numbers its columns so, which makes the first row a header.
    return None if (values[0] == np.arange(columns)).all() else values.astype(float, order="F")


def _parsed(cells: bytes, marks: bytes, count: int) -> np.ndarray:
    """Two parsers are several times as fast as np.loadtxt, but would take 1.2.3 or 1-2 for a number."""
    signs_lead = b"-" not in marks or (
        marks.count(b"-") == cells.count(b"\n-") + cells.startswith(b"-") and b"-\n" not in cells
    )
    if signs_lead and not any(odd in marks for odd in (b"..", b"e", b"+")):
        if b"." not in marks:
            whole = np.fromstring(cells, np.int64, sep="\n")
            if whole.min() > -EXACT and whole.max() < EXACT:
                return whole
        elif len(cells) > WORTH_SCIPY:
            from scipy.io import mmread

            return mmread(io.BytesIO(b"%%%%MatrixMarket matrix array real general\n%d 1\n" % count + cells))
    return np.array(cells.split(), float)
