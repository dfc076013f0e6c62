import subprocess
import sys
import threading

import cv2
import numpy as np
import pytest
from PIL import Image
from video_samples import HEIGHT, WIDTH, number_of, numbered, numbers

from touchline.core.errors import InputError
from touchline.footage.frames import open_frames
from touchline.footage.prefetch import prefetch


def save(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imencode(path.suffix, image)[1].tofile(path)
    return path


@pytest.mark.parametrize("subfolder", ["", "img", "img1"])
def test_folders_are_read_in_natural_order_without_their_clutter(tmp_path, subfolder):
    folder = tmp_path / "матч [1]" / subfolder
    for index in range(12):
        save(
            folder / f"{('кадр', 'Кадр')[index % 2]} {index}{('.jpg', '.PNG', '.JPEG')[index % 3]}",
            numbered(index),
        )
    for clutter in ("Thumbs.db", "._кадр 1.jpg", ".DS_Store", "groundtruth.txt"):
        (folder / clutter).write_text("not a frame")
    frames = open_frames(tmp_path / "матч [1]")
    assert (frames.count, frames.size, frames.fps) == (12, (WIDTH, HEIGHT), 25)
    assert numbers(frames.read()) == list(range(12))
    assert numbers(frames.read(frames.index_at(0.36), 11)) == [9, 10]


def test_a_mot_folder_states_its_rate(tmp_path):
    save(tmp_path / "img1" / "1.jpg", numbered(0))
    (tmp_path / "seqinfo.ini").write_text("\ufeff[Sequence]\r\nframeRate=30\r\n", encoding="utf-8")
    assert open_frames(tmp_path).fps == open_frames(tmp_path / "img1").fps == 30
    (tmp_path / "seqinfo.ini").write_text("[Sequence]\nframeRate=0\n")
    with pytest.raises(InputError, match="frameRate"):
        open_frames(tmp_path)


def test_grey_alpha_and_16_bit_images_all_become_bgr(tmp_path):
    image = numbered(5)
    save(tmp_path / "1.png", image[..., 0])
    save(tmp_path / "2.png", cv2.cvtColor(image, cv2.COLOR_BGR2BGRA))
    save(tmp_path / "3.png", image.astype(np.uint16) * 257)
    save(tmp_path / "4.tif", image[..., 0].astype(np.uint16) * 257)
    assert [np.array_equal(frame, image) for frame in open_frames(tmp_path).read()] == [True] * 4


def test_exif_orientation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    Image.fromarray(np.rot90(numbered(37))).save(tmp_path / "1.jpg", exif=exif)
    frames = open_frames(tmp_path)
    assert (frames.size, number_of(next(frames.read()))) == ((WIDTH, HEIGHT), 37)


def test_mixed_sizes_name_both(tmp_path):
    save(tmp_path / "1.png", numbered(0))
    save(tmp_path / "2.png", numbered(1, 32, 24))
    with pytest.raises(InputError, match=r"2\.png: is 32 x 24, but 1\.png is 64 x 48"):
        list(open_frames(tmp_path).read())


def test_two_exports_in_one_folder_are_refused(tmp_path):
    save(tmp_path / "1.png", numbered(0))
    save(tmp_path / "001.jpg", numbered(0))
    with pytest.raises(InputError, match="same frame"):
        open_frames(tmp_path)


@pytest.mark.parametrize("kept", [0, 0.02, 0.7])
@pytest.mark.parametrize("name", ["0.jpg", "2.jpg", "0.png", "2.png"])
def test_an_incomplete_image_is_named_and_nothing_else_is_printed(tmp_path, capfd, name, kept):
    save(tmp_path / "1.png", numbered(0))
    path = save(tmp_path / name, np.random.default_rng(0).integers(0, 255, (HEIGHT, WIDTH, 3), np.uint8))
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(InputError, match=f"{name}: the image is damaged"):
        list(open_frames(tmp_path).read())
    assert capfd.readouterr().err == ""


def test_missing_empty_and_oversized_sources_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        open_frames(tmp_path / "absent.mp4")
    with pytest.raises(InputError, match="no images"):
        open_frames(tmp_path)
    save(tmp_path / "1.png", np.zeros((2, 20_000), np.uint8))
    with pytest.raises(InputError, match="limit is 16384"):
        open_frames(tmp_path)


def test_a_folder_does_not_load_the_video_library(tmp_path):
    save(tmp_path / "1.png", numbered(0))
    code = (
        "import sys; from touchline.footage.frames import open_frames;"
        "list(open_frames(sys.argv[1]).read()); sys.exit('av' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == 0


def test_prefetch_keeps_order_and_errors():
    def failing():
        yield from (0, None, 2)
        raise InputError("damaged")

    seen = []
    with pytest.raises(InputError, match="damaged"):
        seen.extend(prefetch(failing()))
    assert seen == [0, None, 2]


def test_prefetch_stays_a_few_items_ahead_and_stops():
    source = iter(range(100))
    threads = threading.active_count()
    fetched = prefetch(source, ahead=3)
    assert next(fetched) == 0
    fetched.close()
    assert next(source) <= 4
    assert threading.active_count() == threads
