"""Scores of trackers that follow many targets: HOTA, IDF1 and MOTA."""
