"""Visual trackers, a foul classifier and the benchmarks that test them."""

from typing import TYPE_CHECKING

from touchline.core.errors import InputError
from touchline.trackers.registry import create, create_group

if TYPE_CHECKING:
    import numpy as np

__all__ = ["InputError", "create", "create_group", "detect_players"]


def detect_players(frame: "np.ndarray") -> "np.ndarray":
    """Players, goalkeepers and officials in a uint8 BGR or grey frame, as rows of x, y, w, h and score.

    They are in the frame's pixels, best first, down to a score of 0.1.
    """
    from touchline.players.detector import shipped  # Importing touchline loads no ONNX Runtime.

    return shipped()(frame)
