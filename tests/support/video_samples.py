"""Small videos whose frames carry their own number, in the forms that real files take."""

from fractions import Fraction

import av
import numpy as np

WIDTH, HEIGHT, BITS = 64, 48, 8
TICK = Fraction(1, 1000)


def numbered(index, width=WIDTH, height=HEIGHT):
    """Stripes that spell the index in binary, which survives compression and scaling."""
    bits = (index >> (np.arange(width) * BITS // width)) & 1
    return np.tile((40 + 160 * bits).astype(np.uint8)[None, :, None], (height, 1, 3))


def number_of(frame):
    height, width = frame.shape[:2]
    centres = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    return int(((frame[height // 2, centres, 1] > 120) << np.arange(BITS)).sum())


def numbers(frames):
    return [number_of(frame) for frame in frames]


def encode(
    path,
    images,
    *,
    codec="libx264",
    pix_fmt="yuv420p",
    times=None,
    options=None,
    muxer=None,
    prepare=None,
    colours=None,
):
    """Write `images` at 25 frames/s, or at `times` in milliseconds. `prepare` edits the stream."""
    with av.open(path, "w", container_options=muxer or {}) as container:
        stream = container.add_stream(codec, rate=25, options={"g": "12", **(options or {})})
        stream.height, stream.width = images[0].shape[:2]
        stream.pix_fmt = pix_fmt
        stream.thread_count = 1
        if times is not None:
            stream.codec_context.time_base = TICK
        if prepare:
            prepare(stream)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            frame = frame.reformat(format=pix_fmt, threads=1, **(colours or {}))
            frame.pts, frame.time_base = (index, Fraction(1, 25)) if times is None else (times[index], TICK)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def counting_video(path, count=40, **settings):
    return encode(path, [numbered(index) for index in range(count)], **settings)
