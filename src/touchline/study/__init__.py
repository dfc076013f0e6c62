"""A study: its configuration, the identity of its results and its jobs."""
