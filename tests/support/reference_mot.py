"""TrackEval's scores of folders of labels and results, under our names."""

import pytest


def trackeval_scores(truth, results, lengths, benchmark="MOT17"):
    """By sequence, and as "combined". `lengths` has each sequence's frames; MOT15 means no classes."""
    trackeval = pytest.importorskip("trackeval", reason="needs TrackEval, which `make test` installs")
    quiet = {"PRINT_CONFIG": False}
    dataset = trackeval.datasets.MotChallenge2DBox(
        quiet
        | {
            "GT_FOLDER": str(truth),
            "TRACKERS_FOLDER": str(results.parent),
            "TRACKERS_TO_EVAL": [results.name],
        }
        | {"TRACKER_SUB_FOLDER": "", "SKIP_SPLIT_FOL": True, "SEQ_INFO": lengths, "BENCHMARK": benchmark}
    )
    metrics = [trackeval.metrics.HOTA(), trackeval.metrics.CLEAR(quiet), trackeval.metrics.Identity(quiet)]
    found = {}
    for name in lengths:
        data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data(results.name, name), "pedestrian")
        found[name] = [metric.eval_sequence(data) for metric in metrics]
    found["combined"] = [
        metric.combine_sequences({name: found[name][place] for name in lengths})
        for place, metric in enumerate(metrics)
    ]
    return {
        name: {key.lower(): hota[key].mean() for key in ("HOTA", "DetA", "AssA")}
        | {"idf1": identity["IDF1"], "mota": clear["MOTA"], "misses": clear["CLR_FN"]}
        | {"false_positives": clear["CLR_FP"], "switches": clear["IDSW"]}
        for name, (hota, clear, identity) in found.items()
    }
