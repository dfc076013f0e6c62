"""Everyone in a match: the detector and its training, linking, teams."""
