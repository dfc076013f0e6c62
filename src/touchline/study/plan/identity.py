"""Describes a job so that the description changes exactly when its result might."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from touchline.study.plan.digests import code_digest, data_digest, digest


def describe(
    function: str, code: Iterable[str] = (), data: Iterable[str | Path] = (), **settings: Any
) -> str:
    """`function` is `module:name`. `code` adds modules loaded by name, and `data` files or folders read."""
    modules = [function.partition(":")[0], *code]
    identity = {"code": code_digest(modules), "data": digest([data_digest(Path(path)) for path in data])}
    return json.dumps({"function": function, "settings": settings, **identity}, sort_keys=True)
