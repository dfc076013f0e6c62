"""Turn whatever a tracker throws into one line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from touchline.core.errors import InputError, needs_torch


@contextmanager
def reported_as(subject: str) -> Iterator[None]:
    """Raise the block's failure as an `InputError` that says where it arose, with the original as cause."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "torch":
            raise needs_torch("this tracker") from error
        origin = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(origin.filename).name}, line {origin.lineno}"
        raise InputError(f"{subject}: {type(error).__name__}: {error} ({place})") from error
