"""A study with `downloads` fetches what the user's data folder lacks, into one of its own with the same layout."""

from pathlib import Path
from typing import Any

from touchline.study.plan.config import DATA, Config, read_yaml

FETCH = "touchline.datasets.fetch_pinned:fetch_pinned"


def download_recipes(table: str, root: str, given: str | None) -> dict[str, Config]:
    """One for each folder of the table that `given` lacks, so that a target fetches only those that it reads.

    A folder that has none of them is taken for a mistake, and nothing is fetched in its place.
    """
    folders = read_yaml(Path(table))
    lacking = [folder for folder in folders if not (given and Path(given, folder).exists())]
    if given and len(lacking) == len(folders):
        return {}
    return {f"{root}/{each}": {"function": FETCH, "settings": {"sources": folders[each]}} for each in lacking}


def with_downloads(value: Any, root: str, recipes: dict[str, Config]) -> Any:
    """Put `root` in place of {data} in the paths that are fetched."""
    if isinstance(value, dict):
        return {key: with_downloads(each, root, recipes) for key, each in value.items()}
    if isinstance(value, list):
        return [with_downloads(each, root, recipes) for each in value]
    if isinstance(value, str) and value.startswith(DATA):
        path = value.replace(DATA, root)
        return path if any(map(Path(path).is_relative_to, recipes)) else value
    return value
