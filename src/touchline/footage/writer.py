"""Write H.264 video that plays in a browser."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import Self

import av
import cv2
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from touchline.core.files import atomic

NTSC_DENOMINATOR = 1001
QUALITY, PRESET = 20, "veryfast"
REPEATABLE = "cpu-independent=1"  # or x264's output on AVX-512 varies with what the heap last held
COLOUR_TAGS = ("colorspace", "color_range", "color_primaries", "color_trc")
CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}


def comment_of(path: Path) -> str:
    """A video's comment; none if the file is no video."""
    try:
        with av.open(path.absolute(), metadata_errors="ignore") as container:
            return next((text for key, text in container.metadata.items() if key.lower() == "comment"), "")
    except av.FFmpegError:
        return ""


class VideoWriter:
    """Encodes frames of one size; the file appears when the `with` block ends without error.

    The same frames and number of `threads` (0 for every core) give the same bytes. An odd width or height
    is padded by one pixel, which 4:2:0 colour needs. `quality` is x264's rate factor: lower is better.
    """

    def __init__(
        self,
        path: Path,
        fps: float,
        size: tuple[int, int],
        *,
        quality: int = QUALITY,
        preset: str = PRESET,
        threads: int = 1,
        comment: str = "",
    ) -> None:
        self.path = Path(path)
        self.size = size
        self._rate = Fraction(fps).limit_denominator(NTSC_DENOMINATOR)
        self._options = {"crf": str(quality), "preset": preset, "x264-params": REPEATABLE}
        self._reformatter = VideoReformatter()
        self._threads, self._comment = threads, comment
        self.written = 0

    def __enter__(self) -> Self:
        kind = CONTAINERS.get(self.path.suffix.lower(), "mp4")
        options = {"fflags": "+bitexact"}
        if kind != "matroska":
            options["movflags"] = "+faststart"
        with ExitStack() as stack:
            temporary = stack.enter_context(atomic(self.path))
            self._container = stack.enter_context(
                av.open(temporary.absolute(), "w", format=kind, container_options=options)
            )
            if self._comment:
                self._container.metadata["comment"] = self._comment
            self._stream = self._add_stream()
            self._stack = stack.pop_all()
        return self

    def _add_stream(self) -> av.VideoStream:
        stream = self._container.add_stream("libx264", rate=self._rate, options=self._options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = (side + side % 2 for side in self.size)
        stream.pix_fmt = "yuv420p"
        stream.thread_type, stream.thread_count = "FRAME", self._threads
        return stream

    def write(self, frame: np.ndarray | av.VideoFrame) -> None:
        """Append a uint8 BGR array, or a decoded frame, which is faster. Keep to one kind in a file."""
        if isinstance(frame, av.VideoFrame) and not self._is_encodable(frame):
            frame = frame.to_ndarray(format="bgr24", threads=1)
        picture = frame if isinstance(frame, av.VideoFrame) else self._from_bgr(frame)
        if not self.written:
            for tag in COLOUR_TAGS:
                setattr(self._stream, tag, getattr(picture, tag))
        picture.pts, picture.time_base = self.written, 1 / self._rate
        picture.pict_type = PictureType.NONE  # or x264 copies the source's choice of key frames
        self.written += 1
        self._container.mux(self._stream.encode(picture))

    def _is_encodable(self, frame: av.VideoFrame) -> bool:
        even = frame.width % 2 == frame.height % 2 == 0
        return even and frame.format.name == "yuv420p" and (frame.width, frame.height) == self.size

    def _from_bgr(self, frame: np.ndarray) -> av.VideoFrame:
        width, height = self.size
        if frame.shape != (height, width, 3):
            raise ValueError(f"expected a {width} x {height} BGR frame, got shape {frame.shape}")
        if width % 2 or height % 2:
            frame = cv2.copyMakeBorder(frame, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        picture = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(frame), format="bgr24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        picture.color_primaries, picture.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        return picture

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is not None:
            self._stack.__exit__(kind, error, traceback)
            return
        with self._stack:
            self._container.mux(self._stream.encode(None))
