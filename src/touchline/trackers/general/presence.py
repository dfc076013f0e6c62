"""Whether the target is really there: how far to trust a sighting, and when it has left the picture."""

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
PATIENCE = 10  # frames unseen at the edge, for a target that only dips out of view
STRAY_PATIENCE = 50  # the same when the track strayed there, and the target may be merely hidden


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
        self._size, self._unseen = (width, height), 0
        self._least = CUT_OFF * self._in_view(pose)

    def has_left(self, last_sure: Pose) -> bool:
        """Whether the target is out of sight and was last known to be within its own size of the edge."""
        (x, y, w, h), (width, height) = last_sure.box, self._size
        return self._unseen > 0 and not (w < x < width - 2 * w and h < y < height - 2 * h)

    def is_gone(self, last_sure: Pose) -> bool:
        return self._unseen >= (PATIENCE if self.has_left(last_sure) else STRAY_PATIENCE)

    def is_crossing(self, pose: Pose) -> bool:
        return self._in_view(pose) < self._least

    def rejects(self, expected: Pose, found: Pose, strength: float) -> bool:
        """Whether a sighting is too poor to be a target that was on its way out. Call once a frame."""
        is_near = max(map(abs, expected.offset_of(found))) < NEAR
        is_leaving = self._unseen > 0 or self.is_crossing(expected) or (is_near and self.is_crossing(found))
        is_unseen = is_leaving and strength < (LOST if is_near and self.is_crossing(found) else SURE)
        self._unseen = self._unseen + 1 if is_unseen else 0
        return is_unseen

    def _in_view(self, pose: Pose) -> float:
        _, _, w, h = pose.box_within(*self._size)
        return w * h / (pose.box[2] * pose.box[3])
