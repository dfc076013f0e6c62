"""Where a study's data comes from, and whether it is real."""

from enum import Flag, auto
from pathlib import Path

from touchline.core.errors import InputError, unknown
from touchline.datasets.layouts import Dataset
from touchline.study.digests import ABSENT
from touchline.study.plan.config import Config, merged, nested, value_at
from touchline.study.records import changes, read_record

RENDERERS, FETCHERS = "touchline.synthetic.", "touchline.datasets."
OF_FOOTAGE = ("path", "make", "synthetic")
SHARED = ("layout", "rules", "clips", "last_frame", *OF_FOOTAGE)


class Origin(Flag):
    RENDERED = auto()  # by the workflow, and untouched since: the only footage that may be published
    SYNTHETIC = auto()  # on a config's word
    REAL = auto()


def origin(folder: str, recipes: dict[str, Config], said_synthetic: bool = False) -> Origin:
    """From the record of the folder or of one above it, or else from the recipe that is yet to make it."""
    for place in (Path(folder), *Path(folder).parents[:-1]):
        record = read_record(place) if place.exists() else {}
        recipe = record.get("recipe") or recipes.get(str(place), {})
        if recipe.get("function", "").startswith(RENDERERS):
            return Origin.RENDERED | Origin.REAL if is_touched(place) else Origin.RENDERED
    return Origin.SYNTHETIC if said_synthetic else Origin.REAL


def is_touched(folder: Path) -> bool:
    return any(found != ABSENT for found in changes(folder).values())


def is_fetched(source: Config) -> bool:
    """Of a dataset, of one of the fouls' sources, or of a recipe."""
    return "fetch" in source or str(source.get("make", source).get("function")).startswith(FETCHERS)


def without_inherited_claims(base: Config, layer: Config) -> Config:
    """What a lower layer said of rendered data does not carry over to the footage that this one names."""
    names = layer["datasets"] if isinstance(layer.get("datasets"), dict) else ()
    for keys in [*(("datasets", name) for name in names), ("fouls", "games"), ("fouls", "mvfoul")]:
        old, new = (_entry(config, *keys) for config in (base, layer))
        is_other = new.keys() & {"path", "same_as", "fetch"} or value_at(new, "make.function")
        if is_other and (old.get("synthetic") or "render" in old):
            base = merged(base, nested(keys[0], {keys[1]: {"synthetic": None, "description": None}}))
    return base


def _entry(config: Config, section: str, name: str) -> Config:
    entry = config[section].get(name) if isinstance(config.get(section), dict) else None
    return entry if isinstance(entry, dict) else {}


def resolve_dataset(name: str, configured: dict[str, Dataset], users: tuple[str, ...] = ()) -> Dataset:
    """With what it takes from its `same_as`. `owner` names the dataset whose folder holds its footage."""
    if name in users:
        raise InputError(f"same_as goes in a circle: {', '.join([*users, name])}")
    if name not in configured:
        raise unknown(f"same_as of {users[-1]}" if users else "dataset", name, configured)
    own = configured[name] | {"owner": name}
    own.pop("name", None)  # It shapes no result.
    if "same_as" in own:
        other = resolve_dataset(own.pop("same_as"), configured, (*users, name))
        inherited = {key: value for key, value in other.items() if key in SHARED}
        if own.keys() & {"path", "make"}:
            own = {key: value for key, value in inherited.items() if key not in OF_FOOTAGE} | own
        else:
            own = inherited | own | {"owner": other["owner"], "synthetic": other.get("synthetic", False)}
    if "path" in own:  # The user's folder comes first, and is only read.
        own.pop("make", None)
    return own
