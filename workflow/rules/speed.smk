from touchline.study.records import revision


rule time_case:
    """One feature at its usual size and at ten times that, through each of its interfaces."""
    input:
        STARTED,
        downloads=lambda w: study(w).tracking.downloads(*study(w).speed.timed(w.case).variants),
    output:
        timings="{results}/timings/speed/cases/{case}.json",
    params:
        case=lambda w: study(w).speed.timed(w.case).function,
        size=lambda w: study(w).speed.timed(w.case).size,
        unit=lambda w: study(w).speed.timed(w.case).case.unit,
        arguments=lambda w: study(w).speed.timed(w.case).arguments,
        code=lambda w: study(w).speed.timed(w.case).code("speed:time_case"),
        data=lambda w: STUDY.digest(*study(w).speed.timed(w.case).files),
        revision=lambda w: revision(rules.time_case.output, w),
    threads: ALL_CORES
    resources:
        gpu=lambda w: study(w).speed.gpus(w.case),
    log:
        "{results}/logs/time_case/{case}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs speed:time_case --log {log:q} --record {output:q}"
        " --case {params.case} --size {params.size} --unit {params.unit} --arguments {params.arguments:q}"
        " --timings {output.timings:q}"
