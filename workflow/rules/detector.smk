from touchline.study.plan import detector
from touchline.study.plan.identity import code
from touchline.study.records import revision


rule detector:
    """Not part of `all`, which uses the weights in the package."""
    input:
        lambda w: detector.scores(STUDY),


rule fetch_stills:
    """A download. The job reads its checksums, which are too many for a command line."""
    input:
        DATA_IS_THERE,
    output:
        folder=directory(f"{detector.FETCHED}/{{name}}"),
        record=f"{detector.FETCHED}/{{name}}.made",
    params:
        table=lambda w: STUDY.config["detector"]["downloads"],
    wildcard_constraints:
        name=r"[\w-]+",
    localrule: True  # A cluster's nodes often have no network.
    log:
        f"{STUDY.results}/logs/fetch_stills/{{name}}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs detector:fetch --log {log:q} --record {output:q}"
        " --table {params.table:q} --name {wildcards.name:q} --folder {output.folder:q}"


rule train_detector:
    """From nothing, on one thread. If it is stopped, the next run goes on from a checkpoint in .cache."""
    input:
        STARTED,
        stills=lambda w: STUDY.inputs(*detector.stills(study(w))),
    output:
        weights="{results}/derived/detector/detector.onnx",
    params:
        stills=lambda w: detector.stills(study(w)),
        settings=lambda w: study(w).config["detector"]["training"],
        code=lambda w: detector.identity(study(w), code("detector:train")),
        revision=lambda w: revision(rules.train_detector.output, w),
    log:
        "{results}/logs/train_detector.log",
    benchmark:
        "{results}/logs/train_detector.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs detector:train --log {log:q} --record {output:q}"
        " --stills {params.stills:q} --settings {params.settings:q}"
        " --checkpoint .cache/detector/{params.code}.pt --weights {output.weights:q}"


rule score_detector:
    """Average precision on the matches that were held out."""
    input:
        STARTED,
        stills=lambda w: STUDY.inputs(*detector.stills(study(w))),
        weights=rules.train_detector.output.weights,
    output:
        scores="{results}/derived/detector/scores.json",
    params:
        stills=lambda w: detector.stills(study(w)),
        code=lambda w: code("detector:score"),
        data=lambda w: STUDY.digest(*detector.stills(study(w))),
        revision=lambda w: revision(rules.score_detector.output, w),
    log:
        "{results}/logs/score_detector.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs detector:score --log {log:q} --record {output:q}"
        " --stills {params.stills:q} --weights {input.weights:q} --scores {output.scores:q}"
