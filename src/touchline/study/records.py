"""A record of each output as its job left it. It tells the workflow's own files from a person's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from touchline.core.files import read_json, write_json
from touchline.study.digests import ABSENT, digest, file_digest, files_under, listing
from touchline.study.imports import read_module

Record = dict[str, Any]  # "files" has the digests; "unfinished" says that a job has begun since

RECORDS = Path(".made")
SUFFIX = ".made"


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
    """How often the outputs have been spoilt in ways that Snakemake cannot see; as a parameter, it reruns the job.

    An output is spoilt when a file inside it is gone, a file that was read to make it has changed, or its last
    job failed. It is text because Snakemake compares parameters as a set of values, without their names.
    """
    return f"revision {sum(_times_spoilt(Path(str(output).format(**wildcards))) for output in outputs)}"


def _times_spoilt(output: Path) -> int:
    tally = Path(f"{RECORDS / output}.spoilt")
    versions = known = read_json(tally) if tally.exists() else []
    if output.exists() and (record := read_record(output)):
        version = record_path(output).stat().st_mtime_ns
        versions = [each for each in known if each != version] + [version] * _is_spoilt(output, record)
    if versions != known:
        write_json(tally, versions)
    return len(versions)


def _is_spoilt(output: Path, record: Record) -> bool:
    if "unfinished" in record:
        return True
    if output.is_dir():
        present = {file[len(str(output)) + 1 :] for file in files_under(str(output), hidden=True)}
        if record.get("files", {}).keys() - present:
            return True
    return any(content_digest(Path(path)) != then for path, then in record.get("read", {}).items())
