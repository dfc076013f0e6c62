from touchline.study.plan.speed import Speed

if "speed" in STUDY.config:
    try:
        SPEED = Speed(STUDY)
    except InputError as error:
        refuse(error)

    rule time_case:
        output:
            timings=f"{RESULTS}/timings/speed/cases/{{case}}.json",
        params:
            job=lambda w: SPEED.case_job(w.case),
            files=files,
        threads: ALL_CORES  # so that nothing else runs meanwhile
        resources:
            gpu=lambda w: SPEED.wants_gpu(w.case),
        log:
            f"{LOGS}/time_case/{{case}}.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule time_protocols:
        input:
            STUDY.dataset_files(SPEED.dataset),
        output:
            timings=f"{RESULTS}/timings/speed/protocols.json",
        params:
            job=lambda w: SPEED.protocols_job(),
            files=files,
        threads: ALL_CORES  # so that nothing else runs meanwhile
        log:
            f"{LOGS}/time_protocols.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    STUDY.report_inputs["speed"] = {
        "cases": expand(rules.time_case.output.timings, case=SPEED.cases),
        "protocols": str(rules.time_protocols.output.timings),
        "team": list(rules.time_team.output) if "soccer_tracking" in STUDY.reports else [],
    }
