"""Choosing targets with the mouse: one page, which `touchline pick` serves and a notebook shows."""

from touchline.analysis.picker.answers import Picker

__all__ = ["Picker"]
