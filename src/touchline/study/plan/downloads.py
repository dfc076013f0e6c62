"""Without a data folder of the user's, a study with `downloads` fetches one of the same layout."""

from pathlib import Path

from touchline.study.plan.config import Config, read_yaml

FETCH = "touchline.datasets.fetch_pinned:fetch_pinned"


def download_recipes(table: str, root: str) -> dict[str, Config]:
    """One for each folder of the table, so that a target fetches only those that it reads."""
    return {
        f"{root}/{folder}": {"function": FETCH, "settings": {"sources": sources}}
        for folder, sources in read_yaml(Path(table)).items()
    }
