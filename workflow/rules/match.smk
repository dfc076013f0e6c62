from touchline.study.plan.tracking import clips_code
from touchline.study.records import revision


rule follow_match:
    """Everyone in each clip, found and followed with no boxes, beside other linkers on the same detections."""
    input:
        STARTED,
        footage=lambda w: study(w).tracking.footage(w.dataset),
    output:
        scores="{results}/derived/match/{dataset}/scores.csv",
        boxes=directory("{results}/derived/match/{dataset}/boxes"),
    params:
        dataset=lambda w: study(w).tracking.first_clips(w.dataset),
        code=lambda w: clips_code("match:follow", study(w).tracking.reading(w.dataset)),
        data=lambda w: STUDY.digest(*study(w).tracking.labels(w.dataset)),
        revision=lambda w: revision(rules.follow_match.output, w),
    threads: ALL_CORES
    log:
        "{results}/logs/follow_match/{dataset}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs match:follow --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --scores {output.scores:q} --boxes {output.boxes:q}"
