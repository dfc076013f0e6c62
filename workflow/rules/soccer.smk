from touchline.study.plan.soccer import team_job

if "soccer_tracking" in STUDY.reports:

    rule time_team:
        input:
            STUDY.dataset_files(STUDY.benchmarks("soccer_tracking")["single"]["dataset"]),
        output:
            timings=f"{DERIVED}/soccer/team.csv",
        params:
            job=lambda w: team_job(STUDY),
            files=files,
        threads: ALL_CORES  # so that nothing else runs meanwhile
        log:
            f"{LOGS}/time_team.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    STUDY.report_inputs["soccer_tracking"] = {"team": rules.time_team.output.timings}
