"""Clip names as they appear in paths and wildcards, and where jobs keep their locks."""

from pathlib import Path
from urllib.parse import quote, unquote

ESCAPE = "+"  # not a URL's %, which SLURM would expand in the path of a job's log

LOCKS = Path(".cache/locks")


def path_name(name: str) -> str:
    return quote(name, safe="").replace("%", ESCAPE)


def own_name(in_path: str) -> str:
    return unquote(in_path.replace(ESCAPE, "%"))
