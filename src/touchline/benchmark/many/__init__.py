"""Scores of trackers that follow many targets: HOTA, IDF1 and MOTA."""

PROTOCOL = "mot"  # as a study names it
RUNS = "joint"  # the protocol whose runs it scores
