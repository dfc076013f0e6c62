"""How the jobs of one machine share its GPUs. CUDA reads its variable once, so this comes before torch."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

from touchline.core.errors import note
from touchline.core.gpu import DEVICE, cards
from touchline.study.names import LOCKS

POLL = 1.0  # s between looks at a card that is taken


@contextmanager
def own_card() -> Iterator[None]:
    """Wait for a GPU that no other such job has, and make its absence an error."""
    from filelock import FileLock, Timeout  # Every job loads this module, and few need that one.

    os.environ[DEVICE] = "gpu"
    found = cards() or {"": "only"}  # Apple's, or one that nvidia-smi does not list
    LOCKS.mkdir(parents=True, exist_ok=True)
    for attempt, (name, uuid) in enumerate(cycle(found.items())):
        if attempt == len(found):
            note("waiting for a free GPU")
        time.sleep(POLL * (attempt >= len(found)))
        try:
            held = FileLock(LOCKS / f"gpu-{uuid.replace('/', '-')}").acquire(blocking=False)
        except Timeout:
            continue
        if name:
            os.environ["CUDA_VISIBLE_DEVICES"] = name
        with held:
            yield
        return


def take_any_card() -> None:
    """Spread small jobs over the cards, several to each."""
    if len(names := list(cards())) > 1:
        os.environ["CUDA_VISIBLE_DEVICES"] = names[os.urandom(1)[0] % len(names)]
