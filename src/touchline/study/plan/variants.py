"""Named trackers: a built-in or imported tracker with a set of settings, or a folder of published boxes."""

import inspect
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from touchline.core.errors import InputError, unknown
from touchline.study.plan.config import value_at
from touchline.study.plan.identity import code_digest, data
from touchline.study.plan.memo import once
from touchline.study.reads import is_users, texts_in
from touchline.trackers.registry import TRACKERS, create, import_path, load

Variant = dict[str, Any]


def resolve(name: str, defined: dict[str, Variant]) -> Variant:
    """A variant with everything that it inherits from the one that its `tracker` names."""
    if name not in defined:
        if ":" not in name and name not in TRACKERS:
            raise unknown("tracker", name, {*defined, *TRACKERS})
        return {"tracker": name, "settings": {}}
    own = {key: value for key, value in defined[name].items() if key != "name"}  # It shapes no result.
    if "results" in own:
        return own
    parent = resolve(own.get("tracker", name), {key: value for key, value in defined.items() if key != name})
    if "results" in parent:
        raise InputError(f"tracker {name}: {own['tracker']} is a folder of results, so it has no variants")
    settings = dict(sorted((parent["settings"] | own.get("settings", {})).items()))
    if "grid" in parent:  # What a variant sets itself is no longer searched.
        parent["grid"] = {k: v for k, v in parent["grid"].items() if value_at(own.get("settings"), k) is None}
    return dict(sorted((parent | own | {"tracker": parent["tracker"], "settings": settings}).items()))


def defaults_of(variant: Variant) -> dict[str, Any]:
    """The tracker's own values of its settings, as far as a config could state them."""
    return _defaults(variant["tracker"], code_digest(import_path(variant["tracker"]).partition(":")[0]))


@cache
def _defaults(tracker: str, code: str) -> dict[str, Any]:
    def read() -> dict[str, Any]:
        found = {}
        for name, parameter in inspect.signature(load(tracker)).parameters.items():
            with suppress(TypeError, ValueError):
                found[name] = json.loads(json.dumps(parameter.default, allow_nan=False))
        return found

    return once(["defaults", tracker, code], read)


def code_of(*variants: Variant) -> list[str]:
    """The modules of the trackers, and of any `module:Class` among their settings."""
    trackers = [variant for variant in variants if "results" not in variant]
    paths = [
        path for each in trackers for path in (import_path(each["tracker"]), *texts_in(each["settings"]))
    ]
    return [path.partition(":")[0] for path in paths if re.fullmatch(r"[\w.]+:\w+", path)]


def data_of(variant: Variant) -> list[str]:
    """Files and folders that the variant names: `weights`, and any other setting with a slash or a suffix.

    A user's tracker may write to a file that it is given, so those are left to study/reads.py.
    """
    if "results" in variant:
        return [variant["results"]]
    texts = [text for text in texts_in(variant["settings"]) if re.search(r"[/.]", text)]
    texts = [text for text in texts if not (is_users(variant) and Path(text).is_file())]
    return [
        text
        for text in [*texts, *texts_in(variant["settings"].get("weights"))]
        if text and Path(text).exists()
    ]


def sources_of(variant: Variant, roots: list[str]) -> list[str]:
    """Its published boxes, or its `weights` in the study's data folder, whether or not they are there."""
    if "results" in variant:
        return [variant["results"]]
    weights = texts_in(variant["settings"].get("weights"))
    return [text for text in weights if any(text.startswith(f"{Path(root)}/") for root in roots)]


def check(name: str, variant: Variant) -> None:
    """Refuse a variant that cannot run. Importing a tracker is slow, so a pass is remembered."""
    if "results" in variant:
        if not Path(variant["results"]).is_dir():
            raise InputError(f"tracker {name}: {variant['results']}: no such folder")
        return

    def build() -> None:
        from touchline.core.settings import check_settings
        from touchline.study.supervision import settings_of

        check_settings(name, load(variant["tracker"]), settings_of(variant))
        if ":" not in variant["tracker"] and not variant.get("gpu"):  # Building the rest may load a network.
            try:
                create(variant["tracker"], **settings_of(variant))
            except InputError as error:
                raise InputError(f"tracker {name}: {error}") from error

    if variant["settings"] or ":" in variant["tracker"]:
        once([variant, code_digest(*code_of(variant)), data(*data_of(variant))], build)
