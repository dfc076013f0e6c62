"""Keep a file under another name instead of losing it."""

import itertools
from pathlib import Path


def set_aside(path: Path, label: str = "previous") -> Path | None:
    """Rename `a.csv` to the first free of `a.previous.csv`, `a.previous1.csv`, ...; None if it is absent."""
    if not path.is_file():
        return None
    names = (path.with_stem(f"{path.stem}.{label}{number or ''}") for number in itertools.count())
    return path.rename(next(name for name in names if not name.exists()))
