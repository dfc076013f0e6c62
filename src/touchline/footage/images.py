"""Footage stored as one image per frame."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from touchline.core.errors import InputError
from touchline.core.files import read_ini
from touchline.core.limits import MAX_SIDE, check_frame_size

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm"}
)
FRAME_FOLDERS = ("img", "img1", "color")  # OTB, MOT and VOT
DEFAULT_FPS = 25.0
TIME_TOLERANCE = 1e-3  # s; people and Matroska both round times to milliseconds


class ImageFrames:
    """Frames from image files, in the order given."""

    def __init__(self, paths: Iterable[Path], fps: float = DEFAULT_FPS) -> None:
        self.paths = list(paths)
        self.fps = fps
        self.count = len(self.paths)
        self.duration = self.count / fps
        if not self.paths:
            raise InputError("a sequence needs at least one image")

    @cached_property
    def size(self) -> tuple[int, int]:
        height, width = read_image(self.paths[0]).shape[:2]
        check_frame_size(self.paths[0], width, height)
        return width, height

    def index_at(self, seconds: float) -> int:
        return min(math.floor((seconds + TIME_TOLERANCE) * self.fps), self.count)

    def time_of(self, index: int) -> float:
        return index / self.fps

    def read(self, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        width, height = self.size
        for path in self.paths[start:stop]:
            image = read_image(path)
            if image.shape[:2] != (height, width):
                raise InputError(
                    f"{path}: is {image.shape[1]} x {image.shape[0]}, "
                    f"but {self.paths[0].name} is {width} x {height}"
                )
            yield image


def read_image(path: Path) -> np.ndarray:
    """An image as uint8 BGR, turned as its EXIF orientation says."""
    # Decoding from memory fails on a truncated JPEG, where cv2.imread pads it with grey.
    data = np.fromfile(path, np.uint8)
    image = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
    if image is None:
        raise InputError(f"{path}: the image is damaged or incomplete")
    return image


def list_images(folder: Path) -> list[Path]:
    """A folder's visible images in natural order: 2.jpg comes before 10.jpg."""
    images: dict[tuple[str | int, ...], Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith("."):
            twin = images.setdefault(_natural_key(path.stem), path)
            if twin != path:
                raise InputError(f"{folder}: {twin.name} and {path.name} name the same frame")
    return [images[key] for key in sorted(images)]


def open_folder(folder: Path) -> ImageFrames:
    """The frames in a folder, or in the subfolder where a tracking dataset keeps them."""
    for candidate in (*(folder / name for name in FRAME_FOLDERS), folder):
        if candidate.is_dir() and (paths := list_images(candidate)):
            _check_header(paths[0])
            return ImageFrames(paths, _frame_rate(candidate))
    raise InputError(f"{folder}: holds no images (JPEG, PNG, BMP, TIFF, WebP or PPM)")


def _natural_key(name: str) -> tuple[str | int, ...]:
    parts = re.split(r"(\d+)", name.casefold())
    return tuple(int(part) if position % 2 else part for position, part in enumerate(parts))


def _check_header(path: Path) -> None:
    """Refuse an oversized image without decoding it."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            check_frame_size(path, *image.size)
    except Image.DecompressionBombError:
        raise InputError(f"{path}: larger than the limit of {MAX_SIDE} pixels a side") from None
    except PermissionError:
        raise
    except OSError:
        raise InputError(f"{path}: the image is damaged or incomplete") from None


def _frame_rate(folder: Path) -> float:
    """The rate in the seqinfo.ini that MOT keeps beside its folder of frames."""
    path = folder.parent / "seqinfo.ini"
    try:
        fps = float(read_ini(path).get("framerate", DEFAULT_FPS))
    except ValueError:
        fps = math.nan
    if not 0 < fps < math.inf:
        raise InputError(f"{path}: expected a positive frameRate under [Sequence]")
    return fps
