"""Visual trackers, a foul classifier and the benchmarks that test them."""

from touchline.core.errors import InputError
from touchline.trackers.registry import create, create_group

__all__ = ["InputError", "create", "create_group"]
