"""Runs one job: `python -m touchline.study.jobs.call JOB FILES LOG`, the first two as JSON.

The job's function gets its settings, and its named inputs and outputs as paths, as keyword arguments.
"""

import gc
import json
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path

from touchline.core.errors import InputError


def main(job_json: str, files_json: str, log: str) -> None:
    job = json.loads(job_json)
    files = {
        name: Path(value) if isinstance(value, str) else [Path(each) for each in value]
        for name, value in json.loads(files_json).items()
    }
    # Snakemake sets the variable that the other libraries read.
    os.environ["OPENCV_FOR_THREADS_NUM"] = os.environ.get("OMP_NUM_THREADS", "1")
    with os.fdopen(os.dup(2), "w") as console, Path(log).open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
        try:
            module, function = job["function"].split(":")
            getattr(import_module(module), function)(**files, **job["settings"])
        except Exception as error:
            traceback.print_exc()
            cause = str(error).strip().rpartition("\n")[2]
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            print(f"error: {kind}{cause} (see {log})", file=console)
            sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
    gc.freeze()  # Searching the libraries' objects for garbage on the way out would take a third of a second.
