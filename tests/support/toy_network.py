"""A network with NanoTrack's inputs and outputs that finds a patch of one colour, for tests without the weights."""

import numpy as np
import onnx
from conftest import texture

from touchline.trackers.parts.nanonet import BACKBONE, HEAD

OPENING = '<ir_version: 8, opset_import: ["": 14]>'
REACH = 5  # cells over which a side of the box is measured
COLOUR = (20, 40, 230)


def write_toy_network(folder):
    backbone = """backbone (float[1,3,255,255] input) => (float[1,3,16,16] output) {
        output = AveragePool <kernel_shape = [17, 17], strides = [16, 16], pads = [8, 8, 8, 8]> (input)
    }"""
    head = f"""head (float[1,3,8,8] input1, float[1,3,16,16] input2)
        => (float[1,2,16,16] output1, float[1,4,16,16] output2)
        <int64[2] from = {{4, 4}}, int64[2] to = {{5, 5}}, int64[2] axes = {{2, 3}}, float contrast = {{95}},
         float one = {{1}}, float[2] bias = {{6, 0}}, float[4] half = {{8, 8, 8, 8}}> {{
        colour = Slice (input1, from, to, axes)
        apart = Sub (input2, colour)
        distance = Abs (apart)
        mean = ReduceMean <axes = [1]> (distance)
        share = Div (mean, contrast)
        rest = Sub (one, share)
        cover = Relu (rest)
        output1 = Conv <pads = [1, 1, 1, 1]> (cover, middle, bias)
        output2 = Conv <pads = {[REACH] * 4}> (cover, rays, half)
    }}"""
    middle, rays = (
        np.zeros((2, 1, 3, 3), np.float32),
        np.zeros((4, 1, 2 * REACH + 1, 2 * REACH + 1), np.float32),
    )
    middle[1], rays[0, 0, REACH, :REACH] = 1.2, 16
    for side in (1, 2, 3):
        rays[side, 0] = np.rot90(rays[0, 0], -side)
    onnx.save(onnx.parser.parse_model(OPENING + backbone), folder / BACKBONE)
    model = onnx.parser.parse_model(OPENING + head)
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, (middle, rays), ("middle", "rays")))
    onnx.save(model, folder / HEAD)
    return str(folder)


def scene(*boxes, shift=0):
    """A 320x240 frame with a faintly marked red target in each box, on a background that is `shift` px to the right."""
    frame = np.roll(texture(0, 320, 240, 10) // 3 + 80, shift, axis=1)
    for x, y, w, h in np.round(boxes).astype(int).reshape(-1, 4):
        marked = (texture(1, 48, 48, 8) // 12 + COLOUR)[np.arange(h) * 48 // h][:, np.arange(w) * 48 // w]
        shown = frame[max(y, 0) : max(y + h, 0), max(x, 0) : max(x + w, 0)]
        shown[:] = marked[max(-y, 0) :, max(-x, 0) :][: shown.shape[0], : shown.shape[1]]
    return frame
