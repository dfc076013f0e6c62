"""Protocols, the runner, scores and statistics."""
