"""Results as OTB's MATLAB toolkit stores them."""

import zlib
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from touchline.core.errors import InputError


def read_matlab(path: Path) -> list[tuple[np.ndarray, float]]:
    """Each run's boxes and frames a second, or 0 for those. One pass has one run, SRE 12 and TRE 20."""
    try:
        stored = loadmat(path, simplify_cells=True)["results"]
        runs = [stored] if isinstance(stored, dict) else list(stored)
        if not (kinds := {str(run.get("type", "rect")) for run in runs} - {"rect"}):
            return [
                (np.array(run["res"].real, float).reshape(-1, 4), float(run.get("fps", 0))) for run in runs
            ]
    except NotImplementedError as error:
        raise InputError(f"{path}: is in MATLAB's format 7.3; save it with -v7") from error
    except (MatReadError, AttributeError, LookupError, OSError, TypeError, ValueError, zlib.error) as error:
        raise InputError(f"{path}: holds no results of OTB's toolkit") from error
    raise InputError(f"{path}: its results are of type {min(kinds)}, and only rect is read")
