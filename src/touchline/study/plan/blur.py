"""Plans the adaptive-blur studies: feeds the derived thresholds to the tracker, and describes its traces."""

from pathlib import Path
from typing import Any

from touchline.core.files import read_json, write_json
from touchline.datasets.layouts import Dataset, reader
from touchline.study.plan.config import Config, merged
from touchline.study.plan.digests import code_digest, digest
from touchline.study.plan.identity import describe
from touchline.study.plan.variants import Variant, code_of

DERIVED = Path(".cache/thresholds")


def with_thresholds(config: Config) -> Config:
    """The config with the `blur` section's thresholds as settings of `blur-kcf`, unless it states its own."""
    if "blur" not in config:
        return config
    return merged({"trackers": {"blur-kcf": {"settings": _thresholds(config["blur"])}}}, config)


def _thresholds(clustering: Config) -> dict[str, Any]:
    """Remembered, because importing scipy would slow every call of the workflow."""
    known = DERIVED / digest(clustering, code_digest(["touchline.study.plan.size_classes"]))
    if not known.exists():
        from touchline.study.plan.size_classes import otb_thresholds

        write_json(known, otb_thresholds(**clustering)._asdict())
    return read_json(known)


def trace_job(dataset: Dataset, clips: list[str], variant: Variant) -> str:
    return describe(
        "touchline.study.jobs.blur:write_trace",
        code=[reader(dataset["layout"]), *code_of(variant)],
        data=[Path(dataset["path"], clip) for clip in clips],
        dataset={key: dataset.get(key) for key in ("layout", "path", "last_frame", "sample")}
        | {"clips": clips},
        variant=variant,
    )
