from touchline.study.plan.tracking import clips_code
from touchline.study.records import revision


ruleorder: score_many > score


rule score_many:
    """HOTA, IDF1 and MOTA of a tracker's joint runs or of a folder of results, and the boxes in MOT's format."""
    input:
        STARTED,
        labels=lambda w: study(w).tracking.footage(w.dataset),
        downloads=lambda w: study(w).inputs(*study(w).tracking.published(w.tracker)),
        runs=lambda w: study(w).tracking.runs(w.dataset, w.tracker, "mot"),
    output:
        scores="{results}/scores/{dataset}/{tracker}/mot.nc",
        boxes=directory("{results}/boxes/{dataset}/{tracker}/mot"),
    params:
        dataset=lambda w: study(w).tracking.first_clips(w.dataset),
        folders=lambda w: study(w).tracking.published(w.tracker),
        code=lambda w: clips_code("many_targets:score", study(w).tracking.reading(w.dataset)),
        data=lambda w: STUDY.digest(*study(w).tracking.labels(w.dataset), *study(w).tracking.published(w.tracker)),
        revision=lambda w: revision(rules.score_many.output, w),
    log:
        "{results}/logs/score/{dataset}/{tracker}/mot.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs many_targets:score --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --folders {params.folders:q} --runs {input.runs:q}"
        " --scores {output.scores:q} --boxes {output.boxes:q}"
