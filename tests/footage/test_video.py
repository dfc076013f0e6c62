from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from av.stream import Disposition
from video_samples import HEIGHT, WIDTH, counting_video, encode, number_of, numbered, numbers

from touchline.core import limits
from touchline.core.errors import InputError
from touchline.footage.frames import open_frames
from touchline.footage.writer import VideoWriter

B_FRAMES = {"x264-params": "bframes=3:b-adapt=0:scenecut=0"}
OPEN_GOP = {"x264-params": "bframes=3:b-adapt=0:scenecut=0:open-gop=1"}
KINDS = {
    "b-frames.mp4": {"options": B_FRAMES},
    "open-gop.mp4": {"options": OPEN_GOP},
    "open-gop.mkv": {"options": OPEN_GOP},
    "fragments.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "late-start.mkv": {"times": range(7000, 8600, 40)},
    "late-start.mp4": {"times": range(7000, 8600, 40)},
    "broadcast.ts": {"options": OPEN_GOP, "times": range(90_000, 91_600, 40)},
    "mpeg2.ts": {"codec": "mpeg2video", "options": {"bf": "2"}},
    "dvd.mpg": {"codec": "mpeg2video", "options": {"bf": "2"}},
    "b-frames.avi": {"options": B_FRAMES},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "raw.h264": {"options": B_FRAMES},
    "ten-bit.MOV": {"pix_fmt": "yuv420p10le"},
    "vp8.webm": {"codec": "libvpx"},
    "тайм: 1 $(x) 'a' %d.mp4": {},
}


@pytest.mark.parametrize("name", KINDS)
def test_order_count_and_seeks_are_exact(tmp_path, name):
    frames = open_frames(counting_video(tmp_path / name, **KINDS[name]))
    assert (frames.size, frames.count) == ((WIDTH, HEIGHT), 40)
    assert frames.fps == pytest.approx(25)
    assert numbers(frames.read()) == list(range(40))
    for start in (1, 10, 11, 12, 13, 23, 24, 38, 39, 40, 99):
        assert numbers(frames.read(start, start + 3)) == list(range(40))[start : start + 3]
    for seconds, index in ((0, 0), (0.039 - 0.002, 0), (0.44, 11), (0.5, 12), (1.59, 39)):
        assert frames.index_at(seconds) == index
        time, frame = next(frames.timed(seconds))
        assert (number_of(frames.picture(frame)), time) == (index, pytest.approx(index / 25))
    assert frames.index_at(1.6) == 40


@pytest.mark.parametrize("name", ["phone.mp4", "phone.mkv"])
def test_variable_rate_gives_each_frame_once_at_its_own_time(tmp_path, name):
    times = np.cumsum([0, *np.random.default_rng(0).choice([17, 33, 120], 39)]).tolist()
    frames = open_frames(counting_video(tmp_path / name, times=times, options=B_FRAMES))
    assert numbers(frames.read()) == list(range(40))
    for index in range(1, 40, 3):
        assert frames.time_of(index) == pytest.approx(times[index] / 1000)
        assert frames.index_at(times[index] / 1000 - 0.005) == index - 1
        assert number_of(next(frames.read(index))) == index


def test_frames_that_are_kept_are_not_overwritten(tmp_path):
    assert numbers(list(open_frames(counting_video(tmp_path / "clip.mp4")).read())) == list(range(40))


def test_an_edit_list_hides_the_trimmed_frames(tmp_path):
    frames = open_frames(counting_video(tmp_path / "trimmed.mp4", times=range(-200, 1400, 40)))
    assert frames.count == 35
    assert numbers(frames.read()) == list(range(5, 40))
    assert numbers(frames.read(20, 22)) == [25, 26]


def test_a_recording_may_begin_between_key_frames(tmp_path):
    path = counting_video(tmp_path / "capture.ts", options=B_FRAMES)
    data = path.read_bytes()
    path.write_bytes(data[len(data) // 188 // 5 * 188 :])
    frames = open_frames(path)
    assert numbers(frames.read()) == list(range(12, 40))
    assert (frames.count, number_of(next(frames.read(15)))) == (28, 27)


def test_joined_recordings_keep_their_order_and_the_first_size(tmp_path):
    first = counting_video(tmp_path / "a.ts", 15)
    second = encode(tmp_path / "b.ts", [numbered(index, 128, 96) for index in range(15, 30)])
    (tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    frames = open_frames(tmp_path / "joined.ts")
    assert {frame.shape for frame in frames.read()} == {(HEIGHT, WIDTH, 3)}
    assert numbers(frames.read()) == list(range(30))
    assert numbers(frames.read(frames.index_at(0.8))) == list(range(20, 30))


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_and_mirroring_are_applied(tmp_path, turns, mirrored):
    image = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    image[:16, :32] = 255
    path = encode(
        tmp_path / "phone.mp4",
        [image] * 2,
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    expected = np.rot90(image, turns)[:, :: -1 if mirrored else 1]
    frames = open_frames(path)
    assert frames.size == expected.shape[1::-1]
    assert np.array_equal(next(frames.read(1)) > 128, expected > 128)


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    frames = open_frames(counting_video(tmp_path / "anamorphic.mp4", 6, prepare=widen))
    frame = next(frames.read(5))
    assert (frames.size, frame.shape, number_of(frame)) == ((96, HEIGHT), (HEIGHT, 96, 3), 5)


def test_nearly_square_pixels_are_left_alone(tmp_path):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(406, 405)

    assert open_frames(encode(tmp_path / "scaled.mp4", [numbered(0, 720)], prepare=stretch)).size == (
        720,
        HEIGHT,
    )


def test_interlaced_frames_show_one_instant(tmp_path):
    combed = numbered(15)
    combed[1::2] = numbered(240)[1::2]
    path = encode(tmp_path / "1080i.ts", [combed] * 25, options={"x264-params": "tff=1", "crf": "5"})
    assert np.abs(next(open_frames(path).read()).astype(int) - numbered(15)).max() < 12


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize(("matrix", "tag"), [("ITU601", 6), ("ITU709", 1), ("BT2020", 9)])
def test_colour_matrix_and_range_are_honoured(tmp_path, matrix, tag, full_range):
    def label(stream):
        stream.colorspace, stream.color_range = tag, 1 + full_range

    kit = np.full((HEIGHT, WIDTH, 3), (30, 200, 60), np.uint8)
    colours = {"dst_colorspace": matrix, "dst_color_range": 1 + full_range}
    path = encode(tmp_path / "kit.mp4", [kit], prepare=label, colours=colours)
    assert np.abs(next(open_frames(path).read()).astype(int) - kit).max() <= 4


def test_odd_sizes_are_kept_and_contiguous(tmp_path):
    path = encode(tmp_path / "odd.mkv", [numbered(9, 65, 47)], codec="ffv1")
    frame = next(open_frames(path).read())
    assert (frame.shape, frame.flags.c_contiguous, number_of(frame)) == ((47, 65, 3), True, 9)


def test_cover_art_is_not_the_video(tmp_path):
    with av.open(tmp_path / "covered.mp4", "w") as container:
        cover = container.add_stream("mjpeg", width=128, height=128, pix_fmt="yuvj420p")
        cover.disposition = Disposition.attached_pic.value
        video = container.add_stream("libx264", rate=25, width=WIDTH, height=HEIGHT)
        for stream, images in ((cover, [numbered(99, 128, 128)]), (video, map(numbered, range(5)))):
            for image in images:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
            container.mux(stream.encode(None))
    assert numbers(open_frames(tmp_path / "covered.mp4").read()) == list(range(5))


@pytest.mark.parametrize("kept", [0.3, 0.6, 0.98])
@pytest.mark.parametrize("name", ["plain.mp4", "web.mp4", "half.mkv", "old.avi"])
def test_a_truncated_video_is_refused_on_opening(tmp_path, name, kept):
    path = counting_video(tmp_path / name, muxer={"movflags": "faststart"} if name == "web.mp4" else None)
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(InputError, match=f"{name}: the video is truncated"):
        open_frames(path)


def test_a_trailer_after_the_video_is_not_truncation(tmp_path):
    path = counting_video(tmp_path / "phone.mp4", 5)
    path.write_bytes(path.read_bytes() + b"vendor data that is no box")
    assert open_frames(path).count == 5


def test_damage_in_the_middle_is_reported_with_its_time(tmp_path):
    path = counting_video(tmp_path / "damaged.mp4")
    with av.open(path) as container:
        position = [packet.pos for packet in container.demux()][25]
    with path.open("r+b") as file:
        file.seek(position)
        file.write(b"\xff" * 40)
    with pytest.raises(InputError, match=r"damaged after 0\.\d\d s"):
        list(open_frames(path).read())


@pytest.mark.parametrize("content", [b"", b"10,20,30,40\n" * 500, bytes(range(256)) * 9])
@pytest.mark.parametrize("name", ["clip.mp4", "boxes.txt"])
def test_other_files_are_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        open_frames(tmp_path / name)


def test_an_mp4_without_frames_is_refused(tmp_path):
    with av.open(tmp_path / "empty.mp4", "w") as container:
        container.add_stream("libx264", rate=25, width=WIDTH, height=HEIGHT)
        container.start_encoding()
    with pytest.raises(InputError, match=r"empty\.mp4: .* no (video|frames)"):
        open_frames(tmp_path / "empty.mp4")


def test_oversized_video_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SIDE", 50)
    with pytest.raises(InputError, match="64 x 48; the limit is 50"):
        open_frames(counting_video(tmp_path / "large.mp4", 2))


def write(path, images, fps=25):
    with VideoWriter(path, fps, images[0].shape[1::-1]) as writer:
        for image in images:
            writer.write(image)
    return path


def test_written_video_is_repeatable_and_fit_for_a_browser(tmp_path):
    images = [numbered(index, 65, 47) for index in range(12)]
    path = write(tmp_path / "a.mp4", images, 30000 / 1001)
    data = path.read_bytes()
    assert data == write(tmp_path / "b.mp4", images, 30000 / 1001).read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(path) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.name, stream.pix_fmt) == ("h264", "yuv420p")
        assert (stream.width, stream.height, stream.average_rate) == (66, 48, Fraction(30000, 1001))
    assert numbers(open_frames(path).read()) == list(range(12))


def test_written_colours_come_back(tmp_path):
    kit = np.full((HEIGHT, WIDTH, 3), (30, 60, 210), np.uint8)
    frame = next(open_frames(write(tmp_path / "kit.mp4", [kit])).read())
    assert cv2.absdiff(frame, kit).max() <= 4


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv422p10le"])
def test_decoded_frames_are_written_without_a_change_of_colour(tmp_path, pix_fmt):
    kit = np.full((HEIGHT, WIDTH, 3), (30, 200, 60), np.uint8)
    source = open_frames(encode(tmp_path / "source.mkv", [kit] * 9, pix_fmt=pix_fmt))
    with VideoWriter(tmp_path / "clip.mp4", 25, source.size) as writer:
        for _, frame in source.timed(0.2):
            writer.write(frame)
    clip = open_frames(tmp_path / "clip.mp4")
    assert (clip.count, clip.fps) == (4, 25)
    assert cv2.absdiff(next(clip.read(3)), kit).max() <= 6


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "overlay.mp4"
    path.write_text("old")
    with pytest.raises(ValueError, match="64 x 48"):
        write(path, [numbered(0), numbered(1, 32, 32)])
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
