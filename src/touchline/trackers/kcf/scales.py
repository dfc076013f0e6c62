"""Searching a pool of scales."""

from collections.abc import Sequence
from numbers import Real

import numpy as np

from touchline.core.errors import InputError
from touchline.trackers.kcf.correlation import Peak, WindowedFilter


def check_pool(scales: Sequence[float]) -> None:
    is_list = isinstance(scales, list | tuple)
    if not is_list or 1 not in scales or not all(isinstance(s, Real) and 0.5 <= s <= 2 for s in scales):
        raise InputError(f"scales must be a list of factors from 0.5 to 2 that includes 1, not {scales!r}")


def search_pool(core: WindowedFilter, frame: np.ndarray, scales: Sequence[float]) -> tuple[Peak, Peak]:
    """The peak at the present scale, and the highest of the whole pool. A tie keeps the present scale."""
    others = [core.detect(frame, factor) for factor in scales if factor != 1]
    unscaled = core.detect(frame)  # last, so that a target that stays put is learnt from the same features
    return unscaled, max([unscaled, *others], key=lambda peak: peak.value)
