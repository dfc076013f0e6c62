from touchline.study.plan.tracking import clips_code
from touchline.study.records import revision


rule score:
    """A tracker's scores on a dataset, and its boxes as text for other toolkits."""
    input:
        STARTED,
        labels=lambda w: study(w).tracking.footage(w.dataset),
        runs=lambda w: study(w).tracking.runs(w.dataset, w.tracker, w.protocol),
    output:
        scores="{results}/scores/{dataset}/{tracker}/{protocol}.nc",
        boxes=directory("{results}/boxes/{dataset}/{tracker}/{protocol}"),
    params:
        dataset=lambda w: study(w).tracking.scored(w.dataset),
        code=lambda w: clips_code("scoring:score", study(w).tracking.scored(w.dataset)),
        data=lambda w: STUDY.digest(*study(w).tracking.labels(w.dataset)),
        revision=lambda w: revision(rules.score.output, w),
    log:
        "{results}/logs/score/{dataset}/{tracker}/{protocol}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs scoring:score --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --protocol {wildcards.protocol} --runs {input.runs:q}"
        " --scores {output.scores:q} --boxes {output.boxes:q}"
