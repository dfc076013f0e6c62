import json
import os
import sys
from pathlib import Path

# Jobs use this checkout's source and this interpreter, whatever is installed or first on PATH.
IMPORT_ROOTS = [str(Path("src").resolve()), str(Path.cwd())]
sys.path[:0] = IMPORT_ROOTS
os.environ.update(
    PYTHONPATH=os.pathsep.join(filter(None, [*IMPORT_ROOTS, os.getenv("PYTHONPATH")])),
    PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
    TOUCHLINE_CONFIGFILES=json.dumps([Path(path).name for path in workflow.overwrite_configfiles]),
)

# jsonschema would spend most of a second on this optional checker of IRIs, which no schema here uses.
sys.modules.setdefault("rfc3987_syntax", None)

from filelock import FileLock, Timeout
from touchline.core.errors import InputError
from touchline.study.plan.identity import describe
from touchline.study.plan.study import Study


def refuse(reason):
    print(f"error: {reason}", file=sys.stderr)
    os._exit(2)  # Snakemake would add a traceback to an exception, even to SystemExit.


try:
    STUDY = Study(config, check=not workflow.remote_exec)  # A cluster job's study was checked at submission.
except InputError as error:
    refuse(error)

RESULTS = STUDY.results
LOGS = f"{RESULTS}/logs"
DERIVED = f"{RESULTS}/derived"
ALL_CORES = workflow.resource_settings.cores or 1  # --report and --lint need no --cores
ENVIRONMENT = "../../envs/environment.yaml"
CALL = "python -m touchline.study.jobs.call {params.job:q} {params.files:q} {log:q}"

# Snakemake's own lock outlives a killed run and blocks the next; the system releases this one.
LOCK = FileLock(f".cache/locks/study-{STUDY.name}")


onstart:
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        refuse(f"the {STUDY.name} study is already running in this folder")


# A cluster's nodes often have no network, so downloads stay on the submitting host.
localrules:
    dataset,


if "fouls" in STUDY.config:

    localrules:
        foul_data,


wildcard_constraints:
    dataset="[^/]+",
    tracker="[^/]+",
    protocol="[a-z]+",
    clip="[^/]+",
    report="[^/]+",


def files(wildcards, input, output):
    """The named inputs and outputs, which the job's function takes as arguments. Unnamed ones only wait."""
    named = [*input.items(), *output.items()]
    return json.dumps({name: paths if isinstance(paths, str) else list(paths) for name, paths in named})


def gpus(*trackers):
    return int(any(STUDY.variant(tracker).get("gpu") for tracker in trackers))
