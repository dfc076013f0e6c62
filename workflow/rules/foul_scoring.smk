from touchline.study.plan.identity import code


rule list_actions:
    """The actions of each split, with their labels."""
    input:
        STARTED,
        splits=lambda w: study(w).inputs(*study(w).fouls.action_sources.values()),
    output:
        table="{results}/derived/fouls/actions.csv",
    params:
        sources=lambda w: study(w).fouls.action_sources,
        code=lambda w: code("foul_scoring:list_actions"),
        data=lambda w: STUDY.digest(*study(w).fouls.action_sources.values()),
    log:
        "{results}/logs/list_actions.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_scoring:list_actions --log {log:q} --record {output:q}"
        " --sources {params.sources:q} --table {output.table:q}"


rule score_fouls:
    """Every variant's scores on the test split."""
    input:
        STARTED,
        truth=lambda w: study(w).inputs(study(w).fouls.truth),
        trained=lambda w: study(w).fouls.trained(*study(w).fouls.variants),
    output:
        scores="{results}/derived/fouls/scores.nc",
    params:
        truth=lambda w: study(w).fouls.truth,
        runs=lambda w: study(w).fouls.predictions,
        code=lambda w: code("foul_scoring:score_variants"),
        data=lambda w: STUDY.digest(study(w).fouls.truth),
    log:
        "{results}/logs/score_fouls.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_scoring:score_variants --log {log:q} --record {output:q}"
        " --truth {params.truth:q} --runs {params.runs:q} --scores {output.scores:q}"


rule rescore_fouls:
    """Prediction files from elsewhere, beside the official evaluator's scores for them."""
    input:
        STARTED,
        files=lambda w: study(w).inputs(*study(w).fouls.scoring_files),
    output:
        scores="{results}/derived/fouls/rescored.nc",
    params:
        truth=lambda w: study(w).fouls.scoring["truth"],
        official=lambda w: study(w).fouls.scoring["official"],
        runs=lambda w: {Path(file).name: [file] for file in study(w).fouls.scoring["predictions"]},
        code=lambda w: code("foul_scoring:score_variants"),
        data=lambda w: STUDY.digest(*study(w).fouls.scoring_files),
    log:
        "{results}/logs/rescore_fouls.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_scoring:score_variants --log {log:q} --record {output:q}"
        " --truth {params.truth:q} --official {params.official:q} --runs {params.runs:q}"
        " --scores {output.scores:q}"
