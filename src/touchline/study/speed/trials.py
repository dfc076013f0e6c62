"""A trial is one feature at work through one interface. A case is a function that prepares some at a size."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

API, COMMAND, WORKFLOW = "API", "command line", "workflow"
TOUCHLINE = (sys.executable, "-m", "touchline")

Call = Callable[[], object]


class Trial(NamedTuple):
    feature: str
    interface: str
    call: Call | None  # None for a peer that this machine lacks
    peer: str = ""  # who does the work, if not Touchline


class Done(int):
    """What a call returns if it may stop short of its size: the units that it got through."""


def run(*words: object, folder: Path | None = None) -> str:
    """Run a program and return what it printed. Its errors go to our own log."""
    arguments = [str(word) for word in words]
    return subprocess.run(arguments, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def command(*words: object) -> Call:
    return partial(run, *TOUCHLINE, *words)


def job(function: str, folder: Path, /, **options: Any) -> Call:
    """One of the workflow's jobs, started as Snakemake starts it."""
    words: list[object] = ["--log", folder / "job.log"]
    for name, value in options.items():
        words += [f"--{name}", *(value if isinstance(value, list) else [value])]
    return partial(run, sys.executable, "-m", "touchline.study.jobs", function, *words)


def afresh(output: Path, call: Call) -> Call:
    """For a call that would refuse or reuse its earlier output, which is a folder."""

    def again() -> object:
        if output.exists():
            shutil.rmtree(output)
        return call()

    return again
