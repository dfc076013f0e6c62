"""Augmentation of whole batches on their device: one warp and one colour change per view."""

import math

import torch
from torch import Tensor
from torch.nn import functional

DRAWS = 11  # uniform numbers per view
SHIFT = 0.1  # share of each side
SMALLEST_SCALE = 0.9
ROTATION = math.radians(5)
KEYSTONE = 0.15  # change of scale from the centre to an edge, in half of the views
JITTER = 0.5
LUMA = (0.299, 0.587, 0.114)


def augment(clips: Tensor, draws: Tensor) -> Tensor:
    """Alter RGB `clips` [view, time, 3, height, width] in 0..1, by `draws` [view, DRAWS] in 0..1."""
    signed = draws * 2 - 1
    return _recolour(_warp(clips, signed[:, :-3]), 1 + JITTER * signed[:, -3:])


def _warp(clips: Tensor, signed: Tensor) -> Tensor:
    height, width = clips.shape[-2:]
    shift_x, shift_y, zoom, turn, tilt_x, tilt_y, tilted, flip = signed.T[:, :, None, None]
    # Pixel centres of the output, from -1 to 1, are mapped to where they are read from.
    x = torch.linspace(1 / width - 1, 1 - 1 / width, width, device=clips.device)[None, :]
    y = torch.linspace(1 / height - 1, 1 - 1 / height, height, device=clips.device)[:, None]
    x = torch.where(flip > 0, -x, x)
    depth = 1 + KEYSTONE * (tilted > 0) * (tilt_x * x + tilt_y * y)
    scale = depth * (1 - (1 - SMALLEST_SCALE) * zoom.abs())
    cos, sin, aspect = torch.cos(ROTATION * turn), torch.sin(ROTATION * turn), width / height
    source_x = (cos * x - sin * y / aspect) / scale + 2 * SHIFT * shift_x
    source_y = (sin * x * aspect + cos * y) / scale + 2 * SHIFT * shift_y
    grid = torch.stack([source_x, source_y], dim=-1)
    return functional.grid_sample(clips.flatten(1, 2), grid, align_corners=False).view_as(clips)


def _recolour(clips: Tensor, factors: Tensor) -> Tensor:
    brightness, contrast, saturation = factors.T[:, :, None, None, None, None]
    red, green, blue = clips.split(1, dim=2)
    grey = LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue
    mean = grey.mean(dim=(1, 2, 3, 4), keepdim=True)
    # The three changes are linear, so they fold into one pass over the pixels.
    offset = brightness * (contrast * (1 - saturation) * grey + (1 - contrast) * mean)
    return torch.addcmul(offset, clips, brightness * contrast * saturation).clamp_(0, 1)
