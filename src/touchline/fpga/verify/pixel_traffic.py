"""Seeded packets that seek out the pixel core's corners."""

import numpy as np

from touchline.fpga.board.pixel_driver import HEADER_BEATS, ONE
from touchline.fpga.model.packets import RATE_POSITION, TRAIN, header
from touchline.fpga.model.pixel_design import PixelDesign
from touchline.fpga.verify.bench import Exchange

START, DETECT = header(TRAIN, 1), header(0)


def pixel_packet(design: PixelDesign, command: int, window: np.ndarray, *places: int) -> np.ndarray:
    """Without the header's four `places`, the template spans the window."""
    height, width = window.shape
    places = places or (0, (width - 1) * ONE // (design.side - 1), 0, (height - 1) * ONE // (design.side - 1))
    rows = np.pad(window.astype(np.uint8), ((0, 0), (0, -width % 4)), constant_values=255)
    beats = np.array([command, width - 1 | height - 1 << 16, *places], "<u4")
    return np.concatenate([beats, rows.ravel().view("<u4")])


def pixel_cases(design: PixelDesign, random: np.random.Generator) -> dict[str, list[Exchange]]:
    side, longest = design.side, design.longest

    def noise(command: int, height: int = side, width: int = side, *places: int) -> np.ndarray:
        return pixel_packet(design, command, random.integers(0, 256, (height, width)), *places)

    def stalled(*packets: np.ndarray) -> list[Exchange]:
        return [Exchange(packet, stalls=True) for packet in packets]

    y, x = np.indices((side, side))
    stripes, faint = (x + y) // 2 % 2 * 255, random.random((side, side)) < 0.01  # the most and least energy
    contrasts = [(START, faint), (DETECT, stripes), (TRAIN | 0xFFFF << RATE_POSITION, stripes)]
    contrasts += [(START, 0 * x), (DETECT, 0 * x + 255), (DETECT, faint), (DETECT, (x + y == 0) * 9)]
    contrasts += [(header(TRAIN, 0.3), x // 2 % 2 * 255), (DETECT, stripes)]

    junk = noise(DETECT, 9, 7)
    junk[0] |= 0xFFFE
    junk[1] |= (0xFFFF - (longest - 1)) * 0x10001
    junk[2:HEADER_BEATS] |= 2**32 - 2**design.position_bits
    whole = noise(DETECT)
    # During the pixels, the features and the transforms. A detection must leave the model as it was.
    moments = [int(design.cells * random.uniform(low, low + 12)) for low in (2, 20, 32)]
    return {
        "random windows": stalled(noise(START), noise(header(TRAIN, random.random()), 23, 37), whole),
        "extreme contrast": stalled(*(pixel_packet(design, *each) for each in contrasts)),
        "extreme sizes": [
            Exchange(noise(START, longest, longest)),
            *stalled(noise(DETECT, longest, longest), noise(DETECT, 1, 1), noise(DETECT, 1, longest), junk),
            Exchange(
                noise(DETECT, longest, 2, 0, ONE // side, 11 * ONE, 9 * ONE + 1)
            ),  # skips rows, and overruns
            Exchange(noise(DETECT, longest, longest, ONE // 3, 3 * ONE, 0, ONE // 9)),  # needs only the top
        ],
        "wrong lengths": stalled(
            whole[:1], whole[:4], whole[:-1], np.tile(whole, 2), np.tile(whole, 20), whole
        ),
        "resets": [
            exchange
            for command in (START, DETECT)
            for moment in moments
            for exchange in (Exchange(noise(command), reset_at=moment), *stalled(noise(command)))
        ],
    }
