"""A user's rows correct the ids of tracks that were found without them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from touchline.analysis.starts import Start
from touchline.core.boxes import iou
from touchline.players.match import Player

ON_PERSON = 0.3  # the IoU at which a row is of a track


class Renaming:
    """From a row's frame on, the person in its box has its id, and whoever had that id gets theirs."""

    def __init__(self, rows: Sequence[Start], say: Callable[[str], None]) -> None:
        self._waiting, self._say = defaultdict(list), say
        for row in rows:
            self._waiting[row.frame].append(row)
        self._shown: dict[int, int] = {}  # by the linker's id
        self._owners: dict[int, int] = {}  # the reverse

    def apply(self, frame: int, players: dict[int, Player]) -> tuple[dict[int, Player], list[Start]]:
        """The frame's people by their corrected ids, and the rows that took effect."""
        self._admit(players)
        used, free = [], dict(players)
        for row in self._waiting.pop(frame, []):
            overlap, key = max(((iou(row.box, each.box), key) for key, each in free.items()), default=(0, 0))
            if overlap < ON_PERSON:
                self._say(
                    f"nobody was found in the box of id {row.id} at frame {frame + 1}, so that row is not used"
                )
                continue
            del free[key]
            if row.id in self._owners:
                self._give(self._owners[row.id], self._shown[key])
            self._give(key, row.id)
            used.append(row)
        return dict(sorted((self._shown[key], player) for key, player in players.items())), used

    def _admit(self, keys: Iterable[int]) -> None:
        for key in keys:
            if key not in self._shown:
                identity = key
                while identity in self._owners:
                    identity += 1
                self._give(key, identity)

    def _give(self, key: int, identity: int) -> None:
        self._shown[key], self._owners[identity] = identity, key
