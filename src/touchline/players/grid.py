"""What the detector's network is shown and what it answers, which training and detection must agree on.

Each cell of the answer holds five numbers: the log odds of a score, the way from the cell's centre to a person's
in box sides, and the logarithms of those sides in `UNIT`s.
"""

import cv2
import numpy as np

STRIDE = 4  # px between cells
MULTIPLE = 32  # px; the sides of a picture are multiples of this
UNIT = 24.0  # px
LARGEST = 150  # px, the longer side of the largest person that the network finds


def resized(image: np.ndarray, scale: float) -> np.ndarray:
    """Halving first is as free of aliasing as OpenCV's area filter at any other ratio, and many times as fast."""
    size = tuple(max(1, round(side * scale)) for side in image.shape[1::-1])
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)
