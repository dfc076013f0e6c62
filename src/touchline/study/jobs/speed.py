"""The job that times one case of the speed report. Its imports load no numerical library."""

from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

from touchline.core.files import write_json
from touchline.study.reads import Reads
from touchline.study.speed.measure import SCALES, timed_rows
from touchline.study.speed.stopwatch import use_one_thread


def time_case(*, case: str, size: int, unit: str, arguments: dict[str, Any], timings: Path) -> dict[str, Any]:
    """`case` is a `module:function` that takes a scratch folder, a size and `arguments`, and returns trials."""
    use_one_thread()
    with TemporaryDirectory() as scratch:
        reads = Reads([arguments.get("variant", {})], [Path(scratch)])
        folders = {scale: Path(scratch, str(scale)) for scale in SCALES}
        for folder in folders.values():
            folder.mkdir()
        prepared = [
            resolve_name(case)(folder, size * scale, **arguments) for scale, folder in folders.items()
        ]
        rows = [row for trials in zip(*prepared, strict=True) for row in timed_rows(trials, size)]
    write_json(timings, [row | {"unit": unit} for row in rows])
    return reads.record()
