"""The case of one tracker on one target."""

from pathlib import Path
from typing import Any

from touchline.datasets.layouts import load_clip
from touchline.study.speed.inputs import PASSAGE, SCENARIO, sequences, to_and_fro
from touchline.study.speed.trials import API, COMMAND, WORKFLOW, Done, Trial, command, job
from touchline.trackers.registry import create


def tracker(folder: Path, frames: int, name: str, variant: dict[str, Any], programs: bool) -> list[Trial]:
    """The API gets decoded frames. With `programs`, the command and the workflow's job read the JPEG files."""
    dataset = sequences(folder, [SCENARIO], frames)
    clip, table = load_clip(dataset, SCENARIO), folder / "boxes.csv"
    passage, order, truth = list(clip.open().read(0, PASSAGE)), to_and_fro(frames), clip.targets[0].truth
    follower = create(variant["tracker"], **variant["settings"])

    def through_api() -> None:
        for row, index in enumerate(order):
            if row == 0 or follower.ended:  # an ended track costs nothing, so it starts again
                follower.init(passage[index], truth[row])
            else:
                follower.update(passage[index])

    def through_command() -> Done:
        box = "--box=" + ",".join(map(str, truth[0]))
        settings = [f"--set={key}={value!r}" for key, value in variant["settings"].items()]
        source = Path(dataset["path"], SCENARIO)
        command("track", source, box, "--tracker", variant["tracker"], *settings, "--out", table, "--quiet")()
        return Done(table.read_text(encoding="utf-8").count("\n") - 1)

    choices = {"dataset": dataset, "clip": SCENARIO, "protocol": "ope", "variant": variant}
    through_job = job("tracking:track", folder, runs=folder / "runs.npz", **choices)
    others = [Trial(name, COMMAND, through_command), Trial(name, WORKFLOW, through_job)]
    return [Trial(name, API, through_api), *(others if programs else [])]
