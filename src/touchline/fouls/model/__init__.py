"""The classifier and its file."""
