from touchline.study.plan.identity import code
from touchline.study.records import revision


rule render:
    """Data that a function of the config makes on this machine."""
    input:
        STARTED,
    output:
        folder=directory("{folder}"),
        record="{folder}.made",
    params:
        recipe=lambda w: STUDY.recipes[w.folder],
        code=lambda w: code("datasets:make", STUDY.recipes[w.folder]["function"].partition(":")[0]),
        revision=lambda w: revision(rules.render.output, w),
    wildcard_constraints:
        folder=STUDY.folders_made(fetched=False),
    log:
        f"{STUDY.results}/logs/{{folder}}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs datasets:make --log {log:q} --record {output:q}"
        " --recipe {params.recipe:q} --folder {output.folder:q}"


rule fetch:
    """A download. Its checksums fix its bytes, so neither new code nor lost records fetch it again."""
    input:
        DATA_IS_THERE,
        labels=lambda w: STUDY.inputs(*STUDY.needed_to_fetch(w.folder)),
    output:
        folder=directory("{folder}"),
        record="{folder}.made",
    params:
        recipe=lambda w: STUDY.recipes[w.folder],
    wildcard_constraints:
        folder=STUDY.folders_made(fetched=True),
    localrule: True  # A cluster's nodes often have no network.
    log:
        f"{STUDY.results}/logs/{{folder}}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs datasets:make --log {log:q} --record {output:q}"
        " --recipe {params.recipe:q} --folder {output.folder:q}"
