"""Where each of a study's tracking datasets comes from."""

from touchline.core.errors import unknown
from touchline.datasets.layouts import Dataset

SHARED = ("layout", "path", "clips", "last_frame", "synthetic", "made")


def resolve_datasets(configured: dict[str, Dataset], folder: str) -> dict[str, Dataset]:
    """Give each dataset its `path`, and `made`: the file that marks it as rendered or fetched, if it is."""
    datasets = {}
    for name, dataset in configured.items():
        if "path" in dataset:  # The user's own folder, which making the dataset would replace.
            datasets[name] = {key: value for key, value in dataset.items() if key not in ("make", "same_as")}
        elif "same_as" not in dataset:
            made = {"made": f"{folder}/{name}.made"} if "make" in dataset else {}
            datasets[name] = dataset | {"path": f"{folder}/{name}"} | made
    for name in configured.keys() - datasets.keys():
        other = configured[name]["same_as"]
        if other not in datasets:
            raise unknown(f"same_as of {name}", other, datasets)
        datasets[name] = {key: value for key, value in datasets[other].items() if key in SHARED} | configured[
            name
        ]
    return datasets
