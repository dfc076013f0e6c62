"""Other people's trackers."""
