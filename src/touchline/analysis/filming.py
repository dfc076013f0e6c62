"""Write a video with boxes on it, without losing footage that had its name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from touchline.core.backups import set_aside
from touchline.core.errors import InputError

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv")
EVERY_CORE = 0
OVERLAY_COMMENT = "Touchline overlay"  # tells an earlier overlay from footage


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        raise InputError(f"{path}: the overlay's name must end in {', '.join(VIDEO_SUFFIXES)}")


def check_output(path: Path, inputs: list[Path]) -> None:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path}: is an input of this run; choose another name to write to")


@contextmanager
def overlay_video(
    path: Path, fps: float, size: tuple[int, int], say: Callable[[str], None]
) -> Iterator[Callable[[np.ndarray], None]]:
    """A function that adds a picture to the video. An interrupted video is finished, so that it plays."""
    from touchline.footage.writer import VideoWriter, comment_of

    interrupt = None
    with VideoWriter(path, fps, size, threads=EVERY_CORE, comment=OVERLAY_COMMENT) as writer:
        try:
            yield writer.write
        except KeyboardInterrupt as error:
            if not writer.written:
                raise
            interrupt = error
            if previous := set_aside(path):
                say(f"the overlay so far is in {path}; the earlier one is in {previous}")
        if path.is_file() and path.stat().st_size and comment_of(path) != OVERLAY_COMMENT:
            say(f"{path} was no overlay, so it is kept as {set_aside(path)}")
    if interrupt:
        raise interrupt
