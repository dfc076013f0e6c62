from touchline.study.plan.fouls import LABELLED, MAIN, Fouls

if "fouls" in STUDY.config:
    try:
        FOULS = Fouls(STUDY)
    except InputError as error:
        refuse(error)

    wildcard_constraints:
        foul_source="[a-z]+",
        foul_store="[0-9a-f]+",
        foul_variant="[^/]+",

    rule foul_data:
        input:
            lambda w: FOULS.source_files(w.foul_source),
        output:
            made=f"{FOULS.data}/{{foul_source}}.made",
        params:
            job=lambda w: FOULS.source_job(w.foul_source),
            files=files,
        log:
            f"{LOGS}/foul_data/{{foul_source}}.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule list_fouls:
        input:
            FOULS.made(FOULS.labels),
        output:
            table=f"{FOULS.results}/fouls.csv",
        params:
            job=lambda w: FOULS.list_fouls_job(),
            files=files,
        log:
            f"{LOGS}/list_fouls.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule cut_fouls:
        input:
            FOULS.made(FOULS.videos),
        output:
            annotations=f"{FOULS.data}/clips/annotations.json",
        params:
            job=lambda w: FOULS.cut_job(),
            files=files,
        threads: FOULS.config.get("threads", 1)
        log:
            f"{LOGS}/cut_fouls.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule list_actions:
        input:
            FOULS.made(*FOULS.splits.values()),
        output:
            table=f"{FOULS.results}/actions.csv",
        params:
            job=lambda w: FOULS.list_actions_job(),
            files=files,
        log:
            f"{LOGS}/list_actions.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule foul_features:
        input:
            FOULS.made(*FOULS.labelled.values()),
        output:
            indexes=expand(f"{FOULS.results}/features/{{{{foul_store}}}}/{{split}}/index.json", split=LABELLED),
        params:
            job=lambda w: FOULS.store_job(w.foul_store),
            files=files,
        threads: FOULS.config.get("threads", 1)
        resources:
            gpu=int(FOULS.config.get("gpu", False)),
        log:
            f"{LOGS}/foul_features/{{foul_store}}.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    use rule foul_features as foul_frames with:
        output:
            indexes=expand(f"{FOULS.frames}/{{{{foul_store}}}}/{{split}}/index.json", split=LABELLED),
        resources:
            gpu=0,
        log:
            f"{LOGS}/foul_frames/{{foul_store}}.log",

    rule train_fouls:
        input:
            indexes=lambda w: FOULS.indexes(w.foul_variant),
        output:
            models=FOULS.run_files("{foul_variant}", "safetensors"),
            predictions=FOULS.run_files("{foul_variant}", "json"),
            skipped=f"{FOULS.results}/runs/{{foul_variant}}/skipped.json",
        params:
            job=lambda w: FOULS.train_job(w.foul_variant),
            files=files,
        threads: FOULS.config.get("threads", 1)
        resources:
            gpu=int(FOULS.config.get("gpu", False)),
        log:
            f"{LOGS}/train_fouls/{{foul_variant}}.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule submit_fouls:
        input:
            FOULS.made(FOULS.splits.get("challenge", "")),
            models=FOULS.run_files(MAIN, "safetensors"),
        output:
            predictions=f"{FOULS.results}/challenge.json",
            submission=f"{FOULS.results}/solutions.zip",
        params:
            job=lambda w: FOULS.submit_job(),
            files=files,
        threads: FOULS.config.get("threads", 1)
        resources:
            gpu=int(FOULS.config.get("gpu", False)),
        log:
            f"{LOGS}/submit_fouls.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule score_fouls:
        input:
            [FOULS.run_files(variant, "json") for variant in FOULS.variants],
        output:
            scores=f"{FOULS.results}/scores.nc",
        params:
            job=lambda w: FOULS.score_job(),
            files=files,
        log:
            f"{LOGS}/score_fouls.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule rescore_fouls:
        output:
            scores=f"{FOULS.results}/rescored.nc",
        params:
            job=lambda w: FOULS.rescore_job(),
            files=files,
        log:
            f"{LOGS}/rescore_fouls.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    STUDY.report_inputs["foul_clips"] = {"fouls": rules.list_fouls.output.table}
    if FOULS.config["games"].get("cut", True):
        STUDY.report_inputs["foul_clips"]["annotations"] = rules.cut_fouls.output.annotations

    STUDY.report_inputs["foul_recognition"] = {
        "actions": rules.list_actions.output.table,
        "scores": rules.score_fouls.output.scores,
        "skipped": rules.train_fouls.output.skipped.format(foul_variant=MAIN),
    }
    if "challenge" in FOULS.splits:
        STUDY.report_inputs["foul_recognition"] |= dict(rules.submit_fouls.output.items())
    if "scoring" in FOULS.config:
        STUDY.report_inputs["foul_recognition"]["rescored"] = rules.rescore_fouls.output.scores
