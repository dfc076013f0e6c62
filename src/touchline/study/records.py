"""A record of each output as its job left it. It tells the workflow's own files from a person's."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from touchline.core.files import read_json, write_json
from touchline.study.digests import ABSENT, digest, file_digest, files_under, listing
from touchline.study.imports import read_module

Record = dict[str, Any]  # "files" has the digests; "unfinished" says that a job has begun since

RECORDS = Path(".made")
SUFFIX = ".made"
KEPT_BY_GIT = ("metrics.json", "claims.csv", "tables", "figures")


def is_recorded(output: Path) -> bool:
    """A record needs none itself, and anything in .cache can be thrown away."""
    return output.parts[0] in ("data", "results") and output.suffix != SUFFIX


def record_path(output: Path) -> Path:
    """Data keeps its record beside it, so that the two travel together."""
    return Path(f"{output if output.parts[0] != 'results' else RECORDS / output}{SUFFIX}")


def read_record(output: Path) -> Record:
    return read_json(path) if (path := record_path(output)).is_file() else {}


def contents(output: Path) -> dict[str, str]:
    return listing(output, hidden=True) if output.is_dir() else {"": file_digest(output)}


def edits(output: Path) -> list[Path]:
    """The files of an output that are not as its job left them."""
    made = read_record(output).get("files", {})
    return [output / name for name, found in contents(output).items() if made.get(name) != found]


def changes(output: Path) -> dict[str, str]:
    """How a finished output differs from its record: the digests of edited, added and deleted files."""
    record = read_record(output)
    if not (output.exists() and is_finished(record)):
        return {}
    made, found = record["files"], contents(output)
    return {name: found.get(name, ABSENT) for name in made | found if made.get(name) != found.get(name)}


def is_finished(record: Record) -> bool:
    return "files" in record and "unfinished" not in record


def content_digest(path: Path) -> str:
    """Of a file that a user's tracker read, or of the names in a folder that it listed."""
    if path.is_dir():
        return digest(sorted(each.name for each in path.glob("[!._]*")))
    return read_module(path).digest if path.suffix == ".py" and path.is_file() else file_digest(path)


def revision(outputs: Iterable[str], wildcards: Mapping[str, str]) -> str:
    """Changes each time that an output is spoilt in a way that Snakemake cannot see, so it reruns the job."""
    return digest([_spoilt_versions(Path(str(output).format(**wildcards))) for output in outputs])


def note_spoilt(output: Path) -> None:
    """Before its job runs, so that the revision stays as it is once the output is whole again."""
    if versions := _spoilt_versions(output):
        write_json(_tally(output), versions)


def _tally(output: Path) -> Path:
    return record_path(output).with_suffix(".spoilt")


def _spoilt_versions(output: Path) -> list[int]:
    """The times of the records under which the output was found spoilt."""
    if not is_recorded(output):
        return []
    versions = read_json(_tally(output)) if _tally(output).exists() else []
    if output.exists() and _is_spoilt(output, record := read_record(output)):
        versions.append((record_path(output) if record else output).stat().st_mtime_ns)
    return sorted(set(versions))


def _is_spoilt(output: Path, record: Record) -> bool:
    """Its job failed, it has lost its record or a file, git put another in its place, or what it read has changed."""
    if not is_finished(record):
        return True
    if output.is_dir():
        present = {file[len(str(output)) + 1 :] for file in files_under(str(output), hidden=True)}
        if record["files"].keys() - present:
            return True
    if output.name in KEPT_BY_GIT and any(path in committed() for path in edits(output)):
        return True
    return any(content_digest(Path(path)) != then for path, then in record.get("read", {}).items())


@cache
def committed() -> set[Path]:
    """The results that git holds as they are now, so that replacing them loses nothing."""

    def listed(*command: str) -> set[Path]:
        done = subprocess.run(["git", *command, "-z", "--", "results"], capture_output=True, check=True)
        return {Path(os.fsdecode(name)) for name in done.stdout.split(b"\0")}

    try:
        return listed("ls-files") - listed("diff", "--relative", "--name-only", "HEAD")
    except (OSError, subprocess.CalledProcessError):  # no git, or no commit
        return set()
