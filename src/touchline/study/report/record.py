"""Reads page.json, the record of a finished page."""

import shlex
from pathlib import Path
from typing import Any

from touchline.core.files import read_json


def read_page(path: Path) -> dict[str, Any]:
    record = read_json(path)
    return record if "publishable" in record else _from_first_format(record)


def _from_first_format(record: dict[str, Any]) -> dict[str, Any]:
    """It went by the study and not the data, so any picture of a "synthetic" page may hold real frames."""
    data = " data=FOLDER" if record.pop("needs_data") else ""
    files = f" --configfile {shlex.join(names)}" if (names := record.pop("configfiles")) else ""
    return record | {
        "command": f"snakemake --cores 8 {record['name']} --config study={record['study']}{data}{files}",
        "mixed": False,
        "publishable": False,
        "unmarked_footage": record["synthetic"],
        "figures": [] if record["synthetic"] else record["figures"],
        "changes": {},
        "before": None,
    }
