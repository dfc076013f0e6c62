from touchline.study.names import own_name
from touchline.study.plan.tracking import clips_code, clips_files
from touchline.study.records import revision


rule track:
    """One tracker's boxes on one clip, under one protocol. If the job fails, the earlier boxes come back."""
    input:
        STARTED,
        footage=lambda w: study(w).tracking.footage(w.dataset),
        downloads=lambda w: study(w).tracking.downloads(study(w).tracking.variant(w.tracker)),
    output:
        runs=update("{results}/runs/{dataset}/{tracker}/{protocol}/{clip}.npz"),
    params:
        dataset=lambda w: study(w).tracking.reading(w.dataset),
        clip=lambda w: own_name(w.clip),
        variant=lambda w: study(w).tracking.variant(w.tracker),
        code=lambda w: clips_code("tracking:track", *study(w).tracking.one_run(w)),
        data=lambda w: STUDY.digest(*clips_files(*study(w).tracking.one_run(w))),
        revision=lambda w: revision(rules.track.output, w),
    resources:
        gpu=lambda w: study(w).tracking.gpus(w.tracker),
    log:
        "{results}/logs/track/{dataset}/{tracker}/{protocol}/{clip}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs tracking:track --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --clip {params.clip:q} --protocol {wildcards.protocol}"
        " --variant {params.variant:q} --runs {output.runs:q} --any-gpu {resources.gpu}"
