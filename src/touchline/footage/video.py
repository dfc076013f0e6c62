"""Decode a video file, with seeking that is exact by frame and by time."""

import itertools
from array import array
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

from touchline.core.errors import InputError
from touchline.core.limits import check_frame_size
from touchline.footage.images import DEFAULT_FPS, TIME_TOLERANCE
from touchline.footage.picture import Picture
from touchline.footage.truncation import missing_bytes

TimedFrames = Generator[tuple[float, av.VideoFrame], None, None]

# FFmpeg would render a text file as a film, and follow a playlist to other files.
NOT_FOOTAGE = frozenset({"tty", "concat", "hls", "dash"})


class VideoFrames:
    """The frames of a video file. Times are in seconds from its first frame.

    `picture(frame)` converts a frame from `timed` to the array that `read` gives.
    """

    def __init__(self, path: Path, *, threads: int = 1) -> None:
        self.path = path
        self._threads = threads
        if missing := missing_bytes(path):
            raise InputError(f"{path}: the video is truncated ({missing:,} bytes are missing)")
        with self._open(threads=1) as (container, stream):
            check_frame_size(path, stream.width, stream.height)
            first = next(_decode(container, stream), None)
            if first is None:
                raise InputError(f"{path}: the video has no frames")
            self.picture = Picture(first, stream.sample_aspect_ratio or Fraction(1))
            self.size = self.picture.size
            self.fps = _frame_rate(container, stream)
            self.duration = _duration(container, stream)
            self._tick = float(stream.time_base or 0)
            self._origin = first.pts or 0
            # AVI stamps frames in decoding order, which B-frames make the wrong one.
            reordered = container.format.name == "avi" and stream.codec_context.has_b_frames
            # A seek would skip the packet that carries a palette.
            self._stamped = first.pts is not None and not reordered and not first.format.has_palette
            self._may_restart = Flags.ts_discont in Flags(container.format.flags)
        check_frame_size(path, *self.size)

    @cached_property
    def count(self) -> int:
        if self._times is None:
            return sum(1 for _ in self._play())
        return len(self._times)

    def index_at(self, seconds: float) -> int:
        if seconds <= 0:
            return 0
        seconds += TIME_TOLERANCE
        if self._times is None:
            return min(int(seconds * self.fps), self.count)
        if seconds >= self._times[-1] + 1 / self.fps:
            return self.count
        return int(np.searchsorted(self._times, seconds, side="right")) - 1

    def time_of(self, index: int) -> float:
        if index == 0 or self._times is None:
            return index / self.fps
        return float(self._times[index])

    def read(self, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        if start and start >= self.count:
            return
        length = None if stop is None else max(stop - start, 0)
        with closing(self._from(self.time_of(start)) if start else self._play()) as frames:
            for _, frame in itertools.islice(frames, length):
                yield self.picture(frame)

    def timed(self, start: float = 0.0) -> TimedFrames:
        """Each frame as decoded, with its time, from the one on screen at `start` to the end.

        A start beyond the end gives the last frame alone.
        """
        return self._from(start + TIME_TOLERANCE)

    def _from(self, start: float) -> TimedFrames:
        # A seek can land late: in an open group of pictures, or in a stream without an index.
        margin = 0.0
        while self._seekable and start - margin > TIME_TOLERANCE:
            with closing(self._play(seek=start - margin)) as frames:
                first = next(frames, None)
                if first is not None and first[0] <= start:
                    yield from _on_screen_from(start, itertools.chain([first], frames))
                    return
            margin = 4 * margin or 1.0
        with closing(self._play(by_stamp=self._seekable)) as frames:
            yield from _on_screen_from(start, frames)

    @property
    def _seekable(self) -> bool:
        return self._stamped and not (self._may_restart and self._times is None)

    def _play(self, seek: float | None = None, by_stamp: bool = True) -> TimedFrames:
        with self._open(self._threads) as (container, stream):
            if seek is not None:
                try:
                    container.seek(self._origin + round(seek / self._tick), stream=stream)
                except av.FFmpegError:
                    return
            seconds = seek or 0.0
            try:
                for index, frame in enumerate(_decode(container, stream, seek is not None)):
                    if by_stamp and frame.pts is not None:
                        seconds = (frame.pts - self._origin) * self._tick
                    else:
                        seconds = (seek or 0.0) + index / self.fps
                    yield seconds, frame
            except av.FFmpegError as error:
                raise InputError(
                    f"{self.path}: the video is damaged after {seconds:.2f} s ({error.strerror})"
                ) from None

    @cached_property
    def _times(self) -> np.ndarray | None:
        """Each frame's time, found without decoding; None if the stamps cannot be trusted."""
        if not self._stamped:
            return None
        stamps = array("q")
        decoded_at = -np.inf
        with self._open(threads=1) as (container, stream):
            for packet in container.demux(stream):
                if not packet.size or packet.is_discard:
                    continue
                if packet.pts is None or (packet.dts is not None and packet.dts < decoded_at):
                    return None
                decoded_at = decoded_at if packet.dts is None else packet.dts
                if packet.pts >= self._origin:
                    stamps.append(packet.pts - self._origin)
        return np.sort(stamps) * self._tick

    @contextmanager
    def _open(self, threads: int) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            # An absolute path keeps a name such as "half:1.mp4" from being read as a URL.
            with av.open(self.path.absolute(), metadata_errors="replace") as container:
                stream = self._main_stream(container)
                stream.thread_type = "AUTO"
                stream.thread_count = threads
                yield container, stream
        except av.FFmpegError as error:
            raise InputError(f"{self.path}: not a readable video ({error.strerror})") from None

    def _main_stream(self, container: InputContainer) -> av.VideoStream:
        streams = [
            stream
            for stream in container.streams.video
            if stream.codec_context and not stream.disposition & Disposition.attached_pic
        ]
        if not streams or container.format.name in NOT_FOOTAGE:
            raise InputError(f"{self.path}: the file holds no video")
        return max(
            streams,
            key=lambda each: (bool(each.disposition & Disposition.default), each.width * each.height),
        )


def _decode(
    container: InputContainer, stream: av.VideoStream, after_seek: bool = False
) -> Iterator[av.VideoFrame]:
    """Frames from the next key frame on. A recording can begin in the middle of a group."""
    packets = itertools.dropwhile(lambda packet: not packet.is_keyframe, container.demux(stream))
    key = next(packets, None)
    if key is None:
        return
    frames = (frame for packet in itertools.chain([key], packets) for frame in packet.decode())
    if after_seek:  # frames shown before the key frame refer to a group that was skipped
        yield from itertools.dropwhile(lambda frame: not frame.key_frame, frames)
    else:
        yield from frames


def _on_screen_from(start: float, frames: Iterator[tuple[float, av.VideoFrame]]) -> TimedFrames:
    shown = list(itertools.islice(frames, 1))
    for seconds, frame in frames:
        if seconds > start:
            shown.append((seconds, frame))
            break
        shown = [(seconds, frame)]
    yield from shown
    yield from frames


def _frame_rate(container: InputContainer, stream: av.VideoStream) -> float:
    # A raw stream's mean rate is only FFmpeg's default.
    raw = Flags.no_timestamps in Flags(container.format.flags)
    stated = stream.codec_context.framerate if raw else stream.average_rate
    return float(stated or stream.guessed_rate or DEFAULT_FPS)


def _duration(container: InputContainer, stream: av.VideoStream) -> float | None:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration else None
