"""Every setting of the classifier and its training, as one flat record."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from touchline.core.errors import InputError
from touchline.core.settings import check_settings, require_range

SAMPLING = ("fine_tune", "frames", "stride", "width", "height", "full_width")
ENCODING = ("encoder", "pretrained", "over_time", "copies", "precision")


@dataclass(frozen=True)
class Settings:
    """See docs/fouls.md for what each one does."""

    frames: int = 16
    stride: float = 1.5  # in frames at 25 frames/s
    width: int = 384  # MViT's grids of tokens line up only at multiples of 32
    height: int = 224
    full_width: bool = True

    encoder: str = "mvit_v2_s"
    pretrained: bool = True
    over_time: Literal["mean", "change"] = "change"
    fine_tune: bool = False
    copies: int = 0

    views: Literal["all", "live", "replays"] = "all"
    view_embedding: bool = False
    pooling: Literal["mean", "max", "attention"] = "max"
    task: Literal["both", "type", "sanction"] = "both"
    hidden: int = 256
    dropout: float = 0.2

    epochs: int = 20
    batch: int = 8
    drawn_views: int = 4
    learning_rate: float = 1e-3
    encoder_learning_rate: float = 5e-5
    weight_decay: float = 1e-3
    augment: bool = True
    shuffle_labels: bool = False
    seed: int = 0

    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    compile: Literal["auto", "always", "never"] = "auto"
    threads: int = 1

    def __post_init__(self) -> None:
        require_range(self, 2, 125, "frames")
        require_range(self, 0.1, 25, "stride")
        require_range(self, 32, 1920, "width", "height")
        require_range(self, 0, 100, "copies")
        require_range(self, 1, 8192, "hidden", "epochs", "batch", "drawn_views", "threads")
        require_range(self, 0, 1, "dropout", "learning_rate", "encoder_learning_rate", "weight_decay")
        require_range(self, 0, 2**32 - 1, "seed")

    @classmethod
    def parse(cls, values: Any) -> "Settings":
        """Settings from a user's mapping, refusing unknown names and unfit values."""
        if not isinstance(values, dict):
            raise InputError(f"the classifier's settings must be a mapping, not {values!r}")
        check_settings("the foul classifier", cls, values)
        return cls(**values)

    @property
    def tasks(self) -> tuple[str, ...]:
        return ("type", "sanction") if self.task == "both" else (self.task,)

    def of_cache(self) -> dict[str, Any]:
        """The settings that decide what is cached: frames for fine-tuning, or else features."""
        names = SAMPLING if self.fine_tune else SAMPLING + ENCODING
        return {name: value for name, value in asdict(self).items() if name in names}
