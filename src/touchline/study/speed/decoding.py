"""The case of reading footage, one thread each, against OpenCV's readers."""

from pathlib import Path

import cv2

from touchline.footage.frames import open_frames
from touchline.footage.images import list_images
from touchline.study.speed.inputs import SCENARIO, sequences, video
from touchline.study.speed.trials import API, Done, Trial


def decoding(folder: Path, frames: int, picture: list[int]) -> list[Trial]:
    film, images = folder / "film.mp4", Path(sequences(folder, [SCENARIO], frames)["path"], SCENARIO, "img")
    video(film, frames, picture)

    def ours(source: Path) -> Done:
        return Done(sum(1 for _ in open_frames(source).read()))

    def capture() -> Done:
        reader = cv2.VideoCapture(str(film), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        return Done(sum(iter(lambda: reader.read()[0], False)))

    def imread() -> Done:
        return Done(sum(cv2.imread(str(path)) is not None for path in list_images(images)))

    feature = f"decoding {picture[1]}p video"
    return [
        Trial(feature, API, lambda: ours(film)),
        Trial(feature, API, capture, "cv2.VideoCapture"),
        Trial("decoding JPEG files", API, lambda: ours(images)),
        Trial("decoding JPEG files", API, imread, "cv2.imread"),
    ]
