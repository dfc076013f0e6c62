"""Cutting clips, and choosing their frames."""
