"""NanoTrack v2's Siamese network (Honglin Chu, Apache-2.0) on ONNX Runtime, and where its weights are."""

import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
from platformdirs import user_cache_path

from touchline.core.errors import InputError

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

TEMPLATE, SEARCH = 127, 255  # px, the sides of the two crops
STRIDE, CELLS = 16, 16  # px between the places that the head rates, and their number along a side
PLACES = (np.arange(CELLS, dtype=np.float32) - CELLS // 2) * STRIDE  # px from the search crop's centre


class Network:
    """It holds nothing of a target, so any number of targets and threads can share one."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._backbone, self._head = (_session(folder / name, threads) for name in (BACKBONE, HEAD))

    def embed(self, patch: np.ndarray) -> np.ndarray:
        """The features of a uint8 BGR or grey crop, of either size."""
        planes = cv2.split(patch)[::-1] if patch.ndim == 3 else [patch] * 3
        return self._backbone.run(None, {"input": np.array([planes], np.float32)})[0]

    def match(self, template: np.ndarray, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each place, the chance that it is on the target, and its box: centre and sides in crop px."""
        (logits,), ((left, top, right, bottom),) = self._head.run(
            None, {"input1": template, "input2": features}
        )
        across, down = PLACES + (right - left) / 2, PLACES[:, None] + (bottom - top) / 2
        chances = 0.5 + 0.5 * np.tanh((logits[1] - logits[0]) / 2)
        return chances, np.array([across, down, left + right, top + bottom])


@cache
def load_network(weights: str, threads: int) -> Network:
    """From the folder `weights`, or if that is empty from the user's cache, after a download if need be."""
    return Network(Path(weights).expanduser() if weights else _downloaded(), threads)


def context_side(w: float, h: float) -> float:
    """The side of the square that the template's crop shows of a w × h target."""
    return math.sqrt((w + (w + h) / 2) * (h + (w + h) / 2))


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


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    if not path.is_file():
        raise InputError(f"{path}: not found; {ADVICE}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    try:
        model = onnx.load(path, load_external_data=False)
        if [each.name for each in model.graph.input] != INPUTS[path.name]:
            raise ValueError("it has other inputs")
        if path.name == BACKBONE:
            _allow_any_size(model.graph)
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:  # The errors of protobuf and ONNX Runtime share no other base.
        raise InputError(f"{path}: not that part of NanoTrack v2, or damaged; {ADVICE}") from error


def _allow_any_size(graph: onnx.GraphProto) -> None:
    """The backbone's file declares the search crop's size, but the template goes through it too."""
    del graph.value_info[:]
    for value in (*graph.input, *graph.output):
        for side in value.type.tensor_type.shape.dim[2:]:
            side.dim_param = f"side of {value.name}"
