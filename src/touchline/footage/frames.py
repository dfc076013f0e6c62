"""One interface to footage, whether it is a video file or a folder of images."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import numpy as np

from touchline.core.errors import InputError
from touchline.footage.images import ImageFrames, open_folder

__all__ = ["Frames", "ImageFrames", "open_frames"]


class Frames(Protocol):
    """The frames that a viewer would show, in that order, counted from 0."""

    @property
    def fps(self) -> float:
        """Frames per second; the mean where the rate varies."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of every frame."""

    @property
    def count(self) -> int:
        """The exact number of frames. A video is scanned once to find it."""

    @property
    def duration(self) -> float | None:
        """Seconds, as far as they are known without a scan."""

    def index_at(self, seconds: float) -> int:
        """The frame on screen this long after the first appears; `count` past the end."""

    def time_of(self, index: int) -> float:
        """Seconds from the first frame to this one."""

    def read(self, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        """Frames `start` up to `stop` as uint8 BGR arrays, which the caller may keep."""


def open_frames(path: Path | str, *, threads: int = 1) -> Frames:
    """Open a video or a folder of frames. `threads` decode a video; 0 uses every core."""
    path = Path(path)
    if path.is_dir():
        return open_folder(path)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    # PyAV takes a tenth of a second to import, and folders do not need it.
    from touchline.footage.video import VideoFrames

    return VideoFrames(path, threads=threads)
