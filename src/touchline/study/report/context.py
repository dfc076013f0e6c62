"""What a notebook is told: its question, and where the results that answer it lie."""

import inspect
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from IPython import get_ipython

from touchline.core.errors import InputError
from touchline.core.files import read_json
from touchline.study.plan.config import config_words, merged, read_yaml, shared
from touchline.trackers.registry import load

Context = dict[str, Any]


def open_context(name: str, study: str, data: str | None, given: dict[str, Any]) -> Context:
    """As the workflow's job left it. Run by hand, the notebook first has the workflow make what it lacks."""
    if "TOUCHLINE_CONTEXT" in os.environ:
        context = read_json(Path(os.environ["TOUCHLINE_CONTEXT"]))
    else:
        if Path.cwd().name == "notebooks":  # where JupyterLab starts a kernel
            os.chdir("..")
        context = _by_hand(
            name, study, data, {key: value for key, value in given.items() if value is not None}
        )
    changes = {
        key: [_or_default(key, value, context) for value in pair] for key, pair in context["changes"].items()
    }
    return context | {"changes": changes, "claims": shared("claims")}


def _by_hand(name: str, study: str, data: str | None, parameters: dict[str, Any]) -> Context:
    from touchline.study.plan.notebooks import assigned
    from touchline.study.plan.study import open_study

    # The last page of this name knows its data folder, and the files that added it to the study.
    page = Path("results", study, "reports", name, "page.json")
    last = read_json(page) if page.exists() else {}
    files = [Path(path) for path in last.get("configfiles", []) if Path(path).exists()]
    choice: dict[str, Any] = {"study": study, "data": data or last.get("data_folder")}
    if benchmarks := parameters.pop("benchmarks", None):
        choice["reports"] = {name: {"notebook": "comparison", "benchmarks": benchmarks}}
    settings = {key: parameters.pop(key) for key in list(parameters) if key in shared("parameters")}
    choice = {key: value for key, value in (choice | settings).items() if value is not None}
    config: dict[str, Any] = {}
    for layer in [*map(read_yaml, files), choice]:
        config = merged(config, layer)
    reports = open_study(config, files).reports
    if name not in reports.config:
        raise InputError(
            f"the {study} study has no report {name!r}; set `name` to one of {', '.join(reports.config)}"
        )
    injected = [
        cell
        for cell in getattr(get_ipython(), "user_ns", {}).get("In", [])
        if cell.startswith("# Parameters\n")
    ]
    reports.notebook(name).check_parameters(key for cell in injected for key in assigned(cell))

    _make([*reports.results(name), *reports.raw_results(name)], choice, files)
    if chosen := reports.chosen(name, lambda grid: grid.choice):
        _make(chosen, choice, files)
    context = reports.context(name)
    # Running the notebook by hand, perhaps with edits, must not change what the workflow recorded.
    return context | {
        "folder": f".cache/by-hand/{study}/{name}",
        "parameters": context["parameters"] | parameters,
    }


def _make(targets: list[str], config: dict[str, Any], files: list[Path]) -> None:
    command = [sys.executable, "-m", "snakemake", *targets, "--cores", "all", "--quiet"]
    command += ["--config", *config_words(config), *(["--configfile", *map(str, files)] if files else [])]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        causes = [line for line in done.stdout.splitlines() if line.startswith("error: ")]
        raise InputError(f"the workflow could not make this page's results: {(causes or [done.stdout])[0]}")


def _or_default(key: str, value: Any, context: Context) -> Any:
    """A tracker's own value for a setting that the config leaves out."""
    tracker, is_setting, setting = key.removeprefix("trackers.").rpartition(".settings.")
    if value is not None or not is_setting or "tracker" not in context["trackers"].get(tracker, {}):
        return value
    parameter = inspect.signature(load(context["trackers"][tracker]["tracker"])).parameters.get(setting)
    return (
        parameter.default
        if parameter and isinstance(parameter.default, bool | int | float | str | tuple)
        else None
    )
