"""The numbers of the linker's model. Lengths are in a person's heights, times in seconds, and gains in nats."""

from typing import NamedTuple


class Settings(NamedTuple):
    # A velocity wanders about 0 and forgets itself. The pitch is seen at a slant, so less of it is vertical.
    speed_x: float = 1.2
    speed_y: float = 0.35
    inertia: float = 3.0
    noise_x: float = 0.05  # of a strong detection's centre
    noise_y: float = 0.04
    noise_height: float = 0.11
    height_drift: float = 0.05  # in a second
    slant: float = 0.12  # by how much a person grows who comes a height further down the picture
    tails: float = 8.0  # degrees of freedom of Student's t, which stands in for every Gaussian

    look_memory: float = 3.0
    look_glimpse: float = 0.3  # for how long a look must be seen to halve its variance
    look_floor: float = 0.15  # the variance that no length of watching removes, against one glimpse's
    look_weight: float = 0.3

    weak: float = 0.45  # the strength at which a detection is no evidence either way
    proof: float = 0.2  # the evidence that proves a person
    least_gain: float = 2.0  # of a link between detections that prove nobody
    gain: float = 10.0  # of one between proven people
    missed: float = 0.5  # the cost of any gap
    missed_log: float = 0.8  # and of each factor of e in its length
    hidden_rate: float = 1.0  # and of each second, for someone who is in the picture
    away: float = 2.0  # the most that a gap costs for someone who is not
