"""Frames chosen by time, found by seeking."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing

import av
import cv2
import numpy as np

from touchline.core.errors import InputError
from touchline.datasets.mvfoul import CLIP_FPS, CameraView
from touchline.footage.images import TIME_TOLERANCE
from touchline.footage.video import VideoFrames
from touchline.fouls.settings import Settings


def frames_at(video: VideoFrames, times: Sequence[float]) -> Iterator[tuple[av.VideoFrame, bool]]:
    """The frame on screen at each of the rising `times`, and whether the video covers that time.

    Outside the video, the nearest frame stands in.
    """
    with closing(video.timed(max(times[0], 0.0))) as frames:
        since, shown = next(frames)
        coming = next(frames, None)
        for time in times:
            time += TIME_TOLERANCE
            while coming and coming[0] <= time:
                (since, shown), coming = coming, next(frames, None)
            yield shown, time >= 0 and (coming is not None or time < since + 1 / video.fps)


def sample_times(foul_seconds: float, settings: Settings) -> list[float]:
    """Half of the frames come before the foul and the rest from it on, on a grid of 25 frames/s."""
    offsets = ((index - settings.frames // 2) * settings.stride for index in range(settings.frames))
    return [foul_seconds + math.floor(offset + 0.5) / CLIP_FPS for offset in offsets]


def read_view(view: CameraView, settings: Settings) -> np.ndarray:
    """The encoder's input for one view: uint8 RGB, [time, height, width, 3]."""
    if not view.path.is_file():
        raise InputError(f"{view.path}: no such file")
    video = VideoFrames(view.path)
    clip = np.empty((settings.frames, settings.height, settings.width, 3), np.uint8)
    for index, (frame, covered) in enumerate(frames_at(video, sample_times(view.foul_seconds, settings))):
        if index == settings.frames // 2 and not covered:
            length = f" of {video.duration:.1f} s" if video.duration else ""
            raise InputError(f"{view.path}: the foul at {view.foul_seconds:g} s is outside the clip{length}")
        cv2.cvtColor(_fit(video.picture(frame), settings), cv2.COLOR_BGR2RGB, clip[index])
    return clip


def _fit(image: np.ndarray, settings: Settings) -> np.ndarray:
    if not settings.full_width:
        height, width = image.shape[:2]
        scale = min(width / settings.width, height / settings.height)
        left, top = round((width - scale * settings.width) / 2), round((height - scale * settings.height) / 2)
        image = image[top : height - top, left : width - left]
    return cv2.resize(image, (settings.width, settings.height), interpolation=cv2.INTER_AREA)
