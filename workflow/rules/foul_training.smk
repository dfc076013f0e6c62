from touchline.study.plan.fouls import LABELLED, MAIN
from touchline.study.plan.identity import code
from touchline.study.records import revision


rule foul_features:
    """Each view through the frozen encoder, once for all the variants that share it."""
    input:
        STARTED,
        splits=lambda w: study(w).inputs(*study(w).fouls.training_data(study(w).fouls.stores[w.store])),
    output:
        store=directory("{results}/derived/fouls/features/{store}"),
        indexes=expand("{{results}}/derived/fouls/features/{{store}}/{split}/index.json", split=LABELLED),
    params:
        folders=lambda w: study(w).fouls.labelled,
        settings=lambda w: study(w).fouls.stores[w.store],
        code=lambda w: code("foul_training:store_views"),
        data=lambda w: STUDY.digest(*study(w).fouls.training_data(study(w).fouls.stores[w.store])),
        revision=lambda w: revision(rules.foul_features.output, w),
    threads: lambda w: study(w).fouls.threads
    resources:
        gpu=lambda w: study(w).fouls.gpus,
    log:
        "{results}/logs/foul_features/{store}.log",
    benchmark:
        "{results}/logs/foul_features/{store}.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_training:store_views --log {log:q} --record {output:q}"
        " --folders {params.folders:q} --settings {params.settings:q} --threads {threads}"
        " --store {output.store:q} --own-gpu {resources.gpu}"


# To fine-tune the encoder, the same job stores frames. They are large and licensed, so they stay out of the results.
use rule foul_features as foul_frames with:
    output:
        store=directory(".cache/{results}/derived/fouls/frames/{store}"),
        indexes=expand(".cache/{{results}}/derived/fouls/frames/{{store}}/{split}/index.json", split=LABELLED),
    resources:
        gpu=0,


rule train_fouls:
    """A variant's model and its answers on the test split, for each seed."""
    input:
        STARTED,
        indexes=lambda w: study(w).fouls.indexes(w.variant),
    output:
        runs=directory("{results}/derived/fouls/runs/{variant}"),
        skipped="{results}/derived/fouls/runs/{variant}/skipped.json",
        digests="{results}/derived/fouls/runs/{variant}/digests.json",
    params:
        seeds=lambda w: study(w).fouls.seeds,
        settings=lambda w: study(w).fouls.variants[w.variant],
        # Stored frames are not versioned, so a clone must see from here that they would change.
        code=lambda w: code("foul_training:train_seeds", "touchline.fouls.training.extraction"),
        data=lambda w: STUDY.digest(*study(w).fouls.training_data(study(w).fouls.variants[w.variant])),
        revision=lambda w: revision(rules.train_fouls.output, w),
    threads: lambda w: study(w).fouls.threads
    resources:
        gpu=lambda w: study(w).fouls.gpus,
    log:
        "{results}/logs/train_fouls/{variant}.log",
    benchmark:
        "{results}/logs/train_fouls/{variant}.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_training:train_seeds --log {log:q} --record {output:q}"
        " --indexes {input.indexes:q} --seeds {params.seeds} --settings {params.settings:q}"
        " --runs {output.runs:q} --own-gpu {resources.gpu}"


rule submit_fouls:
    """The main model's answers on the challenge split, as the leaderboard takes them."""
    input:
        STARTED,
        split=lambda w: study(w).inputs(study(w).fouls.splits["challenge"]),
        trained=lambda w: study(w).fouls.trained(MAIN),
    output:
        predictions="{results}/derived/fouls/challenge.json",
        submission="{results}/derived/fouls/solutions.zip",
    params:
        models=lambda w: study(w).fouls.run_files(MAIN, "safetensors"),
        split=lambda w: study(w).fouls.splits["challenge"],
        code=lambda w: code("foul_training:submit"),
        data=lambda w: STUDY.digest(study(w).fouls.splits["challenge"]),
    threads: lambda w: study(w).fouls.threads
    resources:
        gpu=lambda w: study(w).fouls.gpus,
    log:
        "{results}/logs/submit_fouls.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_training:submit --log {log:q} --record {output:q}"
        " --models {params.models:q} --split {params.split:q} --threads {threads}"
        " --predictions {output.predictions:q} --submission {output.submission:q} --own-gpu {resources.gpu}"
