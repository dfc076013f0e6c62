"""The first layers of a pretrained VGG-16 or ResNet-18, read straight from timm's checkpoints.

Building them here skips the import of timm and nine tenths of VGG's weights.
"""

import platform
from collections.abc import Callable, Sequence
from functools import cache

import cv2
import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from torch.nn import functional

from touchline.core.errors import InputError
from touchline.core.gpu import cuda_problem, has_cuda
from touchline.trackers.player_aware.convolution import Convolution
from touchline.trackers.player_aware.weights import weights_file

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet, RGB
NORM_EPSILON = 1e-5
PIXELS = {"cuda": 64 * 180**2, "cpu": 6 * 96**2}  # in one pass; on a CPU, more would not stay in the cache
TYPES = {"float32": torch.float32, "float16": torch.float16, "int8": torch.float32}

Read = Callable[[str], torch.Tensor]


class Vgg16:
    """conv4_1 and conv4_3. Stride 4 leaves the third pooling out."""

    MARKS = frozenset({"features.17.weight", "features.26.weight", "features.2.weight"})

    def __init__(self, read: Read, stride: int) -> None:
        self.layers = [
            Convolution(read(f"features.{index}.weight"), read(f"features.{index}.bias"))
            for index in (0, 2, 5, 7, 10, 12, 14, 17, 19, 21)
        ]
        self.pooled = (1, 3) if stride == 4 else (1, 3, 6)

    def __call__(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        *trunk, conv4_2, conv4_3 = self.layers
        for index, layer in enumerate(trunk):
            x = _halve(layer(x)) if index in self.pooled else layer(x)
        return x, conv4_3(conv4_2(x))


def _halve(x: torch.Tensor) -> torch.Tensor:
    """2 × 2 max pooling; torch's own refuses channels-last bytes."""
    x = torch.maximum(x[:, :, ::2], x[:, :, 1::2])
    return torch.maximum(x[..., ::2], x[..., 1::2])


class ResNet18:
    """The two blocks of layer2. Stride 4 leaves that layer's own stride out."""

    MARKS = frozenset({"conv1.weight", "layer2.1.conv2.weight"})

    def __init__(self, read: Read, stride: int) -> None:
        def folded(conv: str, norm: str, step: int = 1, relu: bool = True) -> Convolution:
            gain = read(f"{norm}.weight") / (read(f"{norm}.running_var") + NORM_EPSILON).sqrt()
            bias = read(f"{norm}.bias") - gain * read(f"{norm}.running_mean")
            return Convolution(read(f"{conv}.weight") * gain[:, None, None, None], bias, step, relu)

        steps = {"layer1.0": 1, "layer1.1": 1, "layer2.0": stride // 4, "layer2.1": 1}
        self.stem = folded("conv1", "bn1", 2, relu=False)
        self.first = [folded(f"{name}.conv1", f"{name}.bn1", step) for name, step in steps.items()]
        self.second = [folded(f"{name}.conv2", f"{name}.bn2", relu=False) for name in steps]
        self.shortcut = folded("layer2.0.downsample.0", "layer2.0.downsample.1", stride // 4, relu=False)
        self.layers = [self.stem, self.shortcut, *self.first, *self.second]

    def __call__(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        x = functional.max_pool2d(self.stem(x).relu_(), 3, 2, 1)
        for first, second in zip(self.first, self.second, strict=True):
            before, y = x, second(first(x))
            x = y.add_(x if x.shape == y.shape else self.shortcut(x)).relu_()
        return before, x


class Backbone:
    """Turns square windows into feature maps: a shallow and a deep layer, side by side on the last axis."""

    def __init__(self, source: str, window: int, stride: int, precision: str, device: str) -> None:
        self.stride, self.device, self.type = stride, device, TYPES[precision]
        self.network = self._load(source)
        self.mean, self.deviation = (
            255 * torch.tensor(values, device=device)[:, None, None] for values in (MEAN, DEVIATION)
        )
        if precision == "int8":
            for layer in self.network.layers:
                layer.calibrating = True
            self([_dead_leaves(window)])

    def _load(self, source: str) -> Vgg16 | ResNet18:
        path = weights_file(source)
        try:
            with safe_open(path, "pt") as file:
                names = set(file.keys())
                # Deeper ResNets have ResNet-18's names too, and a third block in layer3.
                for kind in () if "layer3.2.conv1.weight" in names else (Vgg16, ResNet18):
                    if names >= kind.MARKS:
                        return kind(
                            lambda name: file.get_tensor(name).to(self.device, self.type), self.stride
                        )
        except SafetensorError as error:
            raise InputError(f"{path}: cannot read the weights ({error}); download them again") from error
        raise InputError(f"{source}: the backbone must be timm's VGG-16 or ResNet-18")

    @torch.inference_mode()
    def __call__(self, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Features [rows, cols, channels] of each uint8 BGR or grey window. Each layer has its own unit."""
        features: list[np.ndarray] = []
        size = max(PIXELS[self.device] // len(windows[0]) ** 2, 1)
        for start in range(0, len(windows), size):
            rgb = np.stack([np.atleast_3d(window)[..., ::-1] for window in windows[start : start + size]])
            x = (torch.from_numpy(rgb).to(self.device).permute(0, 3, 1, 2) - self.mean) / self.deviation
            layers = self.network(x.to(self.type).contiguous(memory_format=torch.channels_last))
            features.extend(torch.cat(layers, 1).permute(0, 2, 3, 1).cpu().numpy())
        return features


def _dead_leaves(side: int, count: int = 200) -> np.ndarray:
    """Overlapping discs of all sizes and colours: stronger edges than footage has, to calibrate on."""
    random = np.random.default_rng(0)
    picture = np.zeros((side, side, 3), np.uint8)
    for radius in np.geomspace(side / 2, 2, count):
        centre, colour = random.integers(0, side, 2).tolist(), random.integers(0, 256, 3).tolist()
        cv2.circle(picture, centre, round(radius), colour, cv2.FILLED)
    return picture


_shared = cache(Backbone)


def load_backbone(source: str, window: int, stride: int, precision: str, device: str) -> Backbone:
    """The process's one backbone with these settings. `auto` takes a GPU, and the fastest precision."""
    has_int8 = platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()
    if device == "auto":
        device = "cuda" if precision != "int8" and has_cuda() else "cpu"
    if precision == "auto":
        precision = "float16" if device == "cuda" else "int8" if has_int8 else "float32"
    if device == "cuda" and (problem := cuda_problem()):
        raise InputError(f"device is cuda, which needs a GPU, but {problem}")
    if precision == "int8" and (device == "cuda" or not has_int8):
        raise InputError("precision int8 needs an x86 CPU as the device")
    return _shared(source, window, stride, precision, device)
