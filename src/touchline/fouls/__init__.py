"""Foul clips, the multi-view classifier (VARS) and its scores."""
