"""NanoTrack v2's Siamese network (Honglin Chu, Apache-2.0) on ONNX Runtime, and where its weights are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
import onnxruntime
from platformdirs import user_cache_path

from touchline.core.errors import InputError
from touchline.core.settings import require_range

ADDRESS = (
    "https://raw.githubusercontent.com/HonglinChu/SiamTrackers/248663fde6bf7c40190cf10ee396d5662919ecd3"
    "/NanoTrack/models/nanotrackv2/{}"
)
BACKBONE, HEAD = "nanotrack_backbone_sim.onnx", "nanotrack_head_sim.onnx"
CHECKSUMS = {
    BACKBONE: "530bdd0cd00f19afab79a863e71ba71e3312395a5dc9151af675082bdaaa2fc4",
    HEAD: "0d8c0637be849f092cc7236cae02e55c8b9455ebe37ba50601d6115db4247cd9",
}
INPUTS = {BACKBONE: ["input"], HEAD: ["input1", "input2"]}
ADVICE = (
    f"get {BACKBONE} and {HEAD} from github.com/HonglinChu/SiamTrackers and name their folder in `weights`"
)

TEMPLATE = 127  # px, the side of its crop
STRIDE = 16  # px between the places that the head rates
CELLS = 16  # places along a side of the search crop that it was trained on
GRID = "/corr_pw_reg/Constant_2_output_0"  # the head's constant that holds that number


@dataclass
class NetworkSettings:
    weights: str = ""  # the folder with its two ONNX files; without one, they are downloaded
    threads: int = 1  # for one pass

    def __post_init__(self) -> None:
        require_range(self, 1, 256, "threads")


class Network:
    """It holds nothing of a target, so any number of targets and threads can share one."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._backbone = _session(folder / BACKBONE, threads, CELLS)
        self._head = cache(partial(_session, folder / HEAD, threads))
        self._head(CELLS)

    def embed(self, patch: np.ndarray) -> np.ndarray:
        """The features of a uint8 BGR or grey crop, of any size."""
        planes = cv2.split(patch)[::-1] if patch.ndim == 3 else [patch] * 3
        return self._backbone.run(None, {"input": np.array([planes], np.float32)})[0]

    def match(self, template: np.ndarray, patch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each place in a search crop, the log odds that it is on the target, and its box.

        The boxes are four rows in crop px: the centre, from the crop's own, and the sides.
        """
        features = self.embed(patch)
        cells = features.shape[-1]
        classes, reaches = self._head(cells).run(None, {"input1": template, "input2": features})
        (background, target), (left, top, right, bottom) = classes.reshape(2, -1), reaches.reshape(4, -1)
        x, y = places(cells)
        boxes = [x + (right - left) / 2, y + (bottom - top) / 2, left + right, top + bottom]
        return target - background, np.array(boxes, float)


@cache
def load_network(weights: str, threads: int) -> Network:
    """From the folder `weights`, or if that is empty from the user's cache, after a download if need be."""
    return Network(Path(weights).expanduser() if weights else _downloaded(), threads)


def chance(log_odds: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def context_side(w: float, h: float) -> float:
    """The side of the square that the template's crop shows of a w × h target."""
    return math.sqrt((w + (w + h) / 2) * (h + (w + h) / 2))


@cache
def places(cells: int) -> np.ndarray:
    """x and y of each place, in px from the centre of a search crop with this even number along a side."""
    return (np.indices((cells, cells))[::-1].reshape(2, -1) - cells // 2) * STRIDE


def search_side(cells: int) -> int:
    return STRIDE * cells - 1


def crop(
    frame: np.ndarray, centre: Sequence[float], steps: Sequence[float], side: int, padding: Sequence[float]
) -> np.ndarray:
    """A square whose px are `steps` frame px apart, across and down. `padding` is the colour beyond the frame."""
    corner = np.subtract(centre, 0.5) - np.multiply(steps, (side - 1) / 2)  # OpenCV counts from pixel centres
    placement, flags = np.column_stack([np.diag(steps), corner]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(frame, placement, (side, side), None, flags, cv2.BORDER_CONSTANT, padding)


def _downloaded() -> Path:
    from touchline.core.download import download, mirrored

    folder = user_cache_path("touchline") / "nanotrack-v2"
    for name, checksum in CHECKSUMS.items():
        url = ADDRESS.format(name)
        try:
            download(mirrored(url) or url, folder / name, sha256=checksum, advice=ADVICE)
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}; {ADVICE}") from error
    return folder


def _session(path: Path, threads: int, cells: int) -> onnxruntime.InferenceSession:
    if not path.is_file():
        raise InputError(f"{path}: not found; {ADVICE}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    try:
        model = onnx.load(path, load_external_data=False)
        if [each.name for each in model.graph.input] != INPUTS[path.name]:
            raise ValueError("it has other inputs")
        _resize(model.graph, cells)
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:  # The errors of protobuf and ONNX Runtime share no other base.
        raise InputError(f"{path}: not that part of NanoTrack v2, or damaged; {ADVICE}") from error


def _resize(graph: onnx.GraphProto, cells: int) -> None:
    """The files declare a crop of 255 px, but the template and other crops go through them too."""
    del graph.value_info[:]
    for value in (*graph.input, *graph.output):
        for side in value.type.tensor_type.shape.dim[2:]:
            side.dim_param = f"side of {value.name}"
    for constant in graph.initializer:
        if constant.name == GRID:
            constant.CopyFrom(onnx.numpy_helper.from_array(np.array([1, -1, cells, cells], np.int64), GRID))
