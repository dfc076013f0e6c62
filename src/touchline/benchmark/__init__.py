"""Protocols, the runner and scores."""
