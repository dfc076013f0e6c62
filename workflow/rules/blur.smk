rule gate_trace:
    """The confidence gate's reading of every frame."""
    input:
        STARTED,
        footage=lambda w: study(w).inputs(study(w).reports.gated.dataset["path"]),
    output:
        trace="{results}/derived/blur/gate_trace.csv",
    params:
        dataset=lambda w: study(w).reports.gated.dataset,
        variant=lambda w: study(w).reports.gated.variant,
        code=lambda w: study(w).reports.gated.code("blur:write_trace"),
        data=lambda w: STUDY.digest(*study(w).reports.gated.files),
    log:
        "{results}/logs/gate_trace.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs blur:write_trace --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --variant {params.variant:q} --trace {output.trace:q}"
