from touchline.study.records import revision


rule time_trackers:
    """A report's trackers side by side, on the same decoded frames."""
    input:
        STARTED,
        footage=lambda w: study(w).inputs(study(w).reports.timing(w.report, w.dataset).dataset["path"]),
        downloads=lambda w: study(w).tracking.downloads(*study(w).reports.timing(w.report, w.dataset).trackers.values()),
    output:
        timings="{results}/timings/{report}/{dataset}.csv",
    params:
        dataset=lambda w: study(w).reports.timing(w.report, w.dataset).dataset,
        trackers=lambda w: study(w).reports.timing(w.report, w.dataset).trackers,
        sizes=lambda w: study(w).reports.timing(w.report, w.dataset).sizes,
        code=lambda w: study(w).reports.timing(w.report, w.dataset).code("timing:time_trackers"),
        data=lambda w: STUDY.digest(*study(w).reports.timing(w.report, w.dataset).files),
        revision=lambda w: revision(rules.time_trackers.output, w),
    threads: ALL_CORES
    log:
        "{results}/logs/time_trackers/{report}/{dataset}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs timing:time_trackers --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --trackers {params.trackers:q} --frames {params.sizes[frames]}"
        " --runs {params.sizes[runs]} --timings {output.timings:q}"


rule time_team:
    """Everybody in view, decoding included."""
    input:
        STARTED,
        footage=lambda w: study(w).inputs(study(w).reports.team.dataset["path"]),
        downloads=lambda w: study(w).tracking.downloads(*study(w).reports.team.trackers.values()),
    output:
        timings="{results}/derived/soccer/team.csv",
    params:
        dataset=lambda w: study(w).reports.team.dataset,
        trackers=lambda w: study(w).reports.team.trackers,
        sizes=lambda w: study(w).reports.team.sizes,
        code=lambda w: study(w).reports.team.code("timing:time_team"),
        data=lambda w: STUDY.digest(*study(w).reports.team.files),
        revision=lambda w: revision(rules.time_team.output, w),
    threads: ALL_CORES
    log:
        "{results}/logs/time_team.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs timing:time_team --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --trackers {params.trackers:q} --frames {params.sizes[frames]}"
        " --threads {params.sizes[threads]} --timings {output.timings:q}"


rule time_protocols:
    """OPE, TRE and SRE through our runner, against decoding again for each run."""
    input:
        STARTED,
        footage=lambda w: study(w).inputs(study(w).speed.protocols.dataset["path"]),
        downloads=lambda w: study(w).tracking.downloads(*study(w).speed.protocols.trackers.values()),
    output:
        timings="{results}/timings/speed/protocols.json",
    params:
        dataset=lambda w: study(w).speed.protocols.dataset,
        variant=lambda w: study(w).speed.protocols.variant,
        code=lambda w: study(w).speed.protocols.code("timing:time_protocols"),
        data=lambda w: STUDY.digest(*study(w).speed.protocols.files),
        revision=lambda w: revision(rules.time_protocols.output, w),
    threads: ALL_CORES
    log:
        "{results}/logs/time_protocols.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs timing:time_protocols --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --variant {params.variant:q} --timings {output.timings:q}"
