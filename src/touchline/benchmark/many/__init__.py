"""Scores of trackers that follow many targets: HOTA, IDF1 and MOTA."""

PROTOCOL = "mot"  # as a study names it
RUNS = "joint"  # the protocol whose runs it scores
MEASURES = {"hota": "HOTA", "deta": "DetA", "assa": "AssA", "idf1": "IDF1", "mota": "MOTA"}
