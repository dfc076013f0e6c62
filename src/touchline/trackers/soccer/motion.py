"""A Kalman filter on a player's movement over the ground. Lengths are in body heights, times in frames."""

import numpy as np

from touchline.trackers.soccer.crop import ACROSS, DOWN, HEIGHT

# Pairs are across and down. A broadcast camera looks along the ground, which shortens movement in depth.
FIRST_PLACE, FIRST_SPEED = np.array([0.02, 0.02]), np.array([0.06, 0.02])  # standard deviations
ACCELERATION = np.array([0.004, 0.0016])
SIGHTING = np.array([0.04, 0.028])
DAMPING = 0.97
LEAST_TRUST = 0.1
OUTLIER = 0.5  # the share of a sighting's squared surprise that is added to its variance
PERSPECTIVE = 0.22  # growth for each body height down the picture: a player's height over the camera's
PRIOR_WEIGHT = 0.06  # against appearance, where a perfect match scores 1
PRIOR_SPREAD = 2.0  # standard deviations
TOP_SPEED = 0.05  # the most that a jump may add to the speed


class Motion:
    def __init__(self, centre: np.ndarray, stature: float, coasts: bool) -> None:
        """Centre and stature are in frame px. Without `coasts` the player is expected where last seen."""
        self.centre, self.stature, self.coasts = centre, stature, coasts
        self.velocity = np.zeros(2)
        self._place, self._cross, self._speed = FIRST_PLACE**2, np.zeros(2), FIRST_SPEED**2  # covariances

    def predict(self, camera: np.ndarray) -> None:
        self.centre, self.stature = camera[:2, :2] @ self.centre + camera[:2, 2], self.stature * camera[1, 1]
        if self.coasts:
            self.centre = self.centre + self.velocity * self.stature
            self.stature *= 1 + PERSPECTIVE * self.velocity[1]
        self.velocity = self.velocity * DAMPING
        noise = ACCELERATION**2
        self._place = self._place + 2 * self._cross + self._speed + noise / 4
        self._cross, self._speed = self._cross + self._speed + noise / 2, self._speed + noise

    def prior(self) -> np.ndarray:
        """The log-likelihood of each shift, with heavy tails since players do turn sharply."""
        across, down = (self._place + SIGHTING**2) * (PRIOR_SPREAD * HEIGHT) ** 2
        return -PRIOR_WEIGHT * np.add.outer(np.log1p(DOWN**2 / down), np.log1p(ACROSS**2 / across))

    def correct(self, seen: np.ndarray, trust: float, risk: float) -> None:
        """`risk`, from 0 to 1, is how easily the sighting could be somebody else."""
        surprise = (seen - self.centre) / self.stature
        variance = self._place + SIGHTING**2 / max(trust, LEAST_TRUST) + OUTLIER * risk * surprise**2
        gain, speed_gain = self._place / variance, self._cross / variance
        self.centre = self.centre + gain * surprise * self.stature if self.coasts else seen
        self.velocity = self.velocity + speed_gain * surprise
        self._speed = self._speed - speed_gain * self._cross
        self._place, self._cross = self._place * (1 - gain), self._cross * (1 - gain)

    def jump(self, centre: np.ndarray, frames: float) -> None:
        """The player turned up elsewhere, having strayed from the prediction over some frames."""
        drift = (centre - self.centre) / self.stature / frames
        self.centre, self.velocity = centre, self.velocity + np.clip(drift, -TOP_SPEED, TOP_SPEED)
        self._speed = self._speed + (FIRST_SPEED / 2) ** 2
