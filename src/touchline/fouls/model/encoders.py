"""The encoder that all views share: uint8 frames in, one feature vector per view out."""

import hashlib
import math
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from touchline.core.errors import InputError, unknown
from touchline.core.files import read_json
from touchline.core.networks import CHECKSUMS, REVISIONS, hub_weights
from touchline.fouls.model.augment import DRAWS, augment
from touchline.fouls.model.backbones import Backbone, FrameNetwork, HubVideoNetwork, VideoNetwork
from touchline.fouls.settings import Settings

KINETICS_STATISTICS = {
    "r2plus1d_18": ((0.43216, 0.394666, 0.37645), (0.22803, 0.22145, 0.216989)),
    "mvit_v2_s": ((0.45,) * 3, (0.225,) * 3),
}
MVIT_PATCH_STRIDE = (2, 4, 4)


class Encoder(nn.Module):
    """In training mode it augments what it is given, if the settings ask for that."""

    mean: Tensor
    std: Tensor

    def __init__(self, backbone: Backbone, augments: bool) -> None:
        super().__init__()
        self.network, self.size, self.augments = backbone.network, backbone.size, augments
        self.register_buffer("mean", torch.tensor(backbone.mean).view(3, 1, 1))
        self.register_buffer("std", torch.tensor(backbone.std).view(3, 1, 1))

    def forward(self, frames: Tensor, draws: Tensor | None = None) -> Tensor:
        """RGB `frames` [view, time, height, width, 3]; `draws` asks for one given augmentation."""
        if draws is None and self.training and self.augments:
            draws = torch.rand(len(frames), DRAWS, device=frames.device)
        clips = frames.permute(0, 1, 4, 2, 3) / 255
        if draws is not None:
            clips = augment(clips, draws)
        return self.network((clips - self.mean) / self.std)

    def digest(self) -> str:
        """Identifies the weights, so that heads are never put on features they did not learn from."""
        digest = hashlib.sha256()
        for weights in self.parameters():
            digest.update(weights.detach().cpu().contiguous().numpy().data)
        return digest.hexdigest()


def make_encoder(settings: Settings, weights: bool = True) -> Encoder:
    """The encoder that `settings` name. `weights=False` is for a caller that brings its own."""
    name, pretrained = settings.encoder, settings.pretrained and weights
    if name in KINETICS_STATISTICS:
        make = _torchvision
    elif name.startswith("timm/") or _is_timm_folder(Path(name)):
        make = _timm
    elif "/" in name or Path(name).is_dir():
        make = _hub_video
    else:
        raise unknown("encoder", name, [*KINETICS_STATISTICS, "timm/resnet18.a1_in1k", "OWNER/MODEL"])
    try:
        with torch.random.fork_rng(devices=[]):
            # Without pretrained weights, features cached now must match those of a later prediction.
            torch.default_generator.manual_seed(0)
            return Encoder(make(settings, pretrained), settings.augment)
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot load the encoder {name} ({cause}); check its name and the connection, "
            "or give it a folder of weights as docs/fouls.md describes"
        ) from error


def _is_timm_folder(folder: Path) -> bool:
    return (folder / "config.json").is_file() and "pretrained_cfg" in read_json(folder / "config.json")


def _torchvision(settings: Settings, pretrained: bool) -> Backbone:
    from torchvision.models import get_model

    model = get_model(settings.encoder, weights="KINETICS400_V1" if pretrained else None)
    if settings.encoder == "mvit_v2_s":
        size, model.head = model.head[-1].in_features, nn.Identity()
        # Its positions are relative and interpolated, so only the shape of the token grid must be told.
        shape = (settings.frames, settings.height, settings.width)
        time, *space = (math.ceil(side / step) for side, step in zip(shape, MVIT_PATCH_STRIDE, strict=True))
        model.pos_encoding.temporal_size, model.pos_encoding.spatial_size = time, tuple(space)
    else:
        size, model.fc = model.fc.in_features, nn.Identity()
    return Backbone(VideoNetwork(model), size, *KINETICS_STATISTICS[settings.encoder])


def _timm(settings: Settings, pretrained: bool) -> Backbone:
    import timm

    name = settings.encoder
    source = f"local-dir:{name}" if Path(name).is_dir() else name.removeprefix("timm/")
    pin = (
        {"hf_hub_id": f"{name}@{REVISIONS[name]}"} if name in REVISIONS and not Path(name).is_dir() else None
    )
    if pin and pretrained and name in CHECKSUMS:
        hub_weights(name)  # which timm then finds in the cache
    model: Any = timm.create_model(source, pretrained=pretrained, num_classes=0, pretrained_cfg_overlay=pin)
    config = model.pretrained_cfg
    _, height, width = config["input_size"]
    if config.get("fixed_input_size") and (settings.width, settings.height) != (width, height):
        raise InputError(f"{name} takes only frames with width={width} and height={height}")
    change = settings.over_time == "change"
    size = model.head_hidden_size * (2 if change else 1)
    return Backbone(FrameNetwork(model, change), size, config["mean"], config["std"])


def _hub_video(settings: Settings, pretrained: bool) -> Backbone:
    from transformers import AutoConfig, AutoModel, ImageProcessingMixin

    name = settings.encoder
    revision = REVISIONS.get(name, "main")
    config = AutoConfig.from_pretrained(name, revision=revision, trust_remote_code=False)
    vision = getattr(config, "vision_config", config)
    if not hasattr(vision, "num_frames"):
        raise InputError(f"{name} is not a video encoder; for an image network, give its timm/ name")
    if settings.frames % vision.num_frames:
        raise InputError(f"{name} needs a multiple of {vision.num_frames} frames, not {settings.frames}")
    if pretrained:
        model, report = AutoModel.from_pretrained(
            name,
            revision=revision,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
        )
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
            raise InputError(f"{name}: {len(missing)} weights are missing, such as {missing[0]}")
    else:
        model = AutoModel.from_config(config, trust_remote_code=False, dtype=torch.float32)
    pixels, _ = ImageProcessingMixin.get_image_processor_dict(name, revision=revision)
    network = HubVideoNetwork(model, vision.num_frames, vision.image_size)
    return Backbone(network, network.size, pixels["image_mean"], pixels["image_std"])
