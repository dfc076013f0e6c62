from touchline.study.plan.blur import trace_job

if "confidence_gating" in STUDY.reports:
    GATED_DATASET = STUDY.benchmarks("confidence_gating")["ablation"]["dataset"]

    rule gate_trace:
        input:
            STUDY.dataset_files(GATED_DATASET),
        output:
            trace=f"{DERIVED}/blur/gate_trace.csv",
        params:
            job=lambda w: trace_job(
                STUDY.datasets[GATED_DATASET], STUDY.clips(GATED_DATASET), STUDY.variant("blur-kcf")
            ),
            files=files,
        log:
            f"{LOGS}/gate_trace.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    STUDY.report_inputs["confidence_gating"] = {"trace": rules.gate_trace.output.trace}
