"""The settings of `player-aware`. docs/methods.md says which are the paper's and which are ours."""

from dataclasses import dataclass
from typing import Any, Literal

from touchline.core.errors import InputError
from touchline.core.settings import require_range

# The deep model at the size and precision of TADT, the tracker that it builds on.
REFERENCE: dict[str, Any] = {
    "window": 180,
    "stride": 4,
    "min_side": 44.0,
    "max_side": 59.0,
    "shared_pass": False,
    "precision": "float32",
}


@dataclass
class PlayerSettings:
    backbone: str = "timm/vgg16.tv_in1k"  # a Hugging Face name or a folder
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32", "float16", "int8"] = "auto"
    window: int = 96  # px a side of the backbone's input
    stride: Literal[4, 8] = 8  # px between features
    min_side: float = 40.0  # the target's √area in the window is held between these, in px
    max_side: float = 40.0
    shared_pass: bool = True  # whether the upper body is found in the whole body's features

    select_channels: bool = True
    shallow_channels: int = 80
    deep_channels: int = 300
    regression_steps: int = 100
    label_sigma: float = 0.1  # × the target's sides
    shallow_gain: float = 0.6  # the shallow layer's strength beside the deep one's
    template_rate: float = 0.02

    colour_rate: float = 0.05
    distractor_weight: float = 0.5
    distractor_threshold: float = 0.5
    occluder_ratio: float = 2.0  # how much commoner than usual marks a colour as an occluder's; 0 is off
    recovery_ratio: float = 1.6  # move to a distractor this much more like the first frame; 0 is off
    anchor: float = 0.5  # the first frame's lasting share of the template and the target's colours

    colour_weight: float = 0.7  # 0 is the deep response alone, 1 the colour response alone
    hann_weight: float = 0.1
    reach: float = 0.6  # the furthest step searched, × the target's longer side
    momentum: float = 0.7  # share of the recent velocity by which the search is moved ahead
    scale_step: float = 2 / 45
    scale_penalty: float = 0.99
    scale_rate: float = 0.3

    local_tracker: bool = True
    upper_share: float = 0.5  # of the box's height
    stable_iou: float = 0.5
    compare: Literal["part", "boxes"] = (
        "part"  # the upper box with that part of the whole one, or with all of it
    )
    judge: Literal["sum", "vote"] = "sum"  # how the three kinds of evidence pick the tracker to believe
    upper_weight: float = 0.0  # the upper body's share in the reported position
    jump: float = 0.2  # a step longer than this × the target's longer side counts as a drift

    leaving_frames: int = 8  # doubtful frames at the edge of the picture that end a track; 0 is off
    fit_box: bool = True
    fit_rate: float = 0.5
    fit_scale_rate: float = 0.06

    def __post_init__(self) -> None:
        require_range(self, 0, 1, "template_rate", "colour_rate", "scale_rate", "fit_rate", "fit_scale_rate")
        require_range(self, 0, 1, "distractor_weight", "distractor_threshold", "anchor", "colour_weight")
        require_range(self, 0, 1, "momentum", "scale_penalty", "stable_iou", "upper_weight")
        require_range(self, 0.01, 10, "label_sigma", "shallow_gain", "hann_weight", "reach")
        require_range(self, 0, 0.5, "scale_step")
        require_range(self, 0.1, 1, "upper_share")
        require_range(self, 0, 1000, "jump", "leaving_frames", "occluder_ratio", "recovery_ratio")
        require_range(self, 1, 10_000, "shallow_channels", "deep_channels", "regression_steps")
        require_range(self, 32, 64 * self.stride, "window")
        require_range(self, self.stride, self.window, "min_side")
        require_range(self, self.min_side, self.window, "max_side")
        if self.window % self.stride:
            raise InputError(f"window must be a multiple of the stride, {self.stride}, not {self.window}")
