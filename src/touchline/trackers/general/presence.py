"""Whether the target is really there: how far to trust a sighting, and when it has left the picture."""

from touchline.core.boxes import Box
from touchline.trackers.parts.pose import Pose

# Strengths are responses as a share of the target's usual one.
BLANK = 0.15  # below this the window shows nothing to move to
LOST = 0.35  # below this nothing is learnt
WEAK = 0.5  # clutter reaches this
SURE = 0.7  # from this on, a sighting is taken at its word

FIRST_USUAL = 0.4  # a later frame's response over that of the frame the filter was made from
LEAST_USUAL = 0.02
MEMORY = 0.03  # rate at which the usual response is updated
FORGETTING = 0.2  # × that rate while nothing is trusted, so that a changed target is accepted in the end

CUT_OFF = 0.8  # share in view, of what was at the start, below which the target is on its way out
NEAR = 0.5  # × its sides: how far a doubtful sighting at the edge may lie from the last one
FADING = 5  # frames unseen, within which a target on its way out reaches the edge
DOORWAY = 2.5  # × its sides: how far from the edge a target that has left is looked for


class Trust:
    """Rates responses against those that the target has been giving."""

    def __init__(self, first_response: float) -> None:
        self.usual = max(FIRST_USUAL * first_response, LEAST_USUAL)
        self._weight = 1.0  # of the responses in `usual`, which starts as their plain mean

    def strength(self, response: float) -> float:
        return response / self.usual

    def share(self, response: float) -> float:
        """The share of the learning rate that a response deserves."""
        return min(max((self.strength(response) - LOST) / (SURE - LOST), 0.0), 1.0)

    def record(self, response: float) -> None:
        share = self.share(response)
        self._weight += share
        rate = max(MEMORY * max(share, FORGETTING), share / self._weight)
        self.usual = max(self.usual + rate * (response - self.usual), LEAST_USUAL)


class Exit:
    """Watches the frame's edge, where a tracker would otherwise settle on what the target leaves behind."""

    def __init__(self, pose: Pose, width: int, height: int) -> None:
        self.unseen = 0  # frames
        self.doorway: Box | None = None  # set while a target that was last seen crossing the edge is unseen
        self._size, self._is_out = (width, height), False
        self._least = CUT_OFF * self._in_view(pose)

    def is_crossing(self, pose: Pose) -> bool:
        return self._in_view(pose) < self._least

    def watch(self, expected: Pose, last_sure: Pose, is_seen: bool) -> None:
        """Call once a frame. A track that strayed to the edge from far inside says nothing of the target."""
        if is_seen:
            self.doorway = None
        elif self.unseen < FADING and self.is_crossing(expected):
            strip = self._strip(expected)
            self.doorway = strip if last_sure.is_in(strip) else None
        self.unseen = 0 if is_seen else self.unseen + 1

    def _strip(self, pose: Pose) -> Box:
        """The strip along the edge nearest to a pose, through which a target that left there would return."""
        (width, height), (_, _, w, h) = self._size, pose.box
        across, down = min(DOORWAY * w, width), min(DOORWAY * h, height)
        strips = {
            pose.x / w: (0, 0, across, height),
            (width - pose.x) / w: (width - across, 0, across, height),
            pose.y / h: (0, 0, width, down),
            (height - pose.y) / h: (0, height - down, width, down),
        }
        return strips[min(strips)]

    def rejects(self, expected: Pose, found: Pose, strength: float) -> bool:
        """Whether a sighting is too poor to be a target that was on its way out. Call once a frame."""
        is_near = max(map(abs, expected.offset_of(found))) < NEAR
        is_leaving = self._is_out or self.is_crossing(expected) or (is_near and self.is_crossing(found))
        self._is_out = is_leaving and strength < (LOST if is_near and self.is_crossing(found) else SURE)
        return self._is_out

    def reopen(self) -> None:
        """The track has moved to a new place."""
        self._is_out = False

    def _in_view(self, pose: Pose) -> float:
        _, _, w, h = pose.box_within(*self._size)
        return w * h / (pose.box[2] * pose.box[3])
