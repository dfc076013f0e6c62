"""The tracker for players in match footage."""
