"""Decode ahead of the consumer on another thread."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def prefetch(items: Iterable[Item], ahead: int = 3) -> Generator[Item, None, None]:
    """The same items and errors in the same order, with at most `ahead` of them waiting."""
    boxed = ([item] for item in items)
    worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="prefetch")

    def fetch() -> list[Item]:
        return next(boxed, [])

    try:
        pending = deque(worker.submit(fetch) for _ in range(ahead))
        while fetched := pending.popleft().result():
            pending.append(worker.submit(fetch))
            yield fetched[0]
    finally:
        worker.shutdown(cancel_futures=True)
        boxed.close()
