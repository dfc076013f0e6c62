"""Feeds the thresholds of the clustering to `blur-kcf`."""

from typing import Any

from touchline.study.plan.config import Config, merged
from touchline.study.plan.identity import code_digest
from touchline.study.plan.memo import once


def with_thresholds(config: Config) -> Config:
    """The config with the `blur` section's thresholds as settings of `blur-kcf`, unless it states its own."""
    if "blur" not in config:
        return config

    def cluster() -> dict[str, Any]:
        from touchline.study.plan.size_classes import otb_thresholds  # imports scipy

        return otb_thresholds(**config["blur"])._asdict()

    thresholds = once([config["blur"], code_digest("touchline.study.plan.size_classes")], cluster)
    return merged({"trackers": {"blur-kcf": {"settings": thresholds}}}, config)
