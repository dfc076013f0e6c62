from touchline.study.plan.identity import code
from touchline.study.records import revision


checkpoint choose:
    """The best point of a grid. Only then is it known which to run on the data that is reported."""
    input:
        STARTED,
        scores=lambda w: [study(w).tracking.scores(*cell) for cell in study(w).tracking.grid(w.tracker).trials()],
    output:
        choice="{results}/derived/grids/{tracker}.json",
    params:
        grid=lambda w: study(w).tracking.grid(w.tracker).question,
        code=lambda w: code("grids:choose"),
        revision=lambda w: revision(rules.choose.output, w),
    log:
        "{results}/logs/choose/{tracker}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs grids:choose --log {log:q} --record {output:q}"
        " --grid {params.grid:q} --choice {output.choice:q}"
