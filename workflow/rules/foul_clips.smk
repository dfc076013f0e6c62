from touchline.study.plan.identity import code
from touchline.study.records import revision


rule list_fouls:
    """The fouls in SoccerNet-v2's labels."""
    input:
        STARTED,
        labels=lambda w: study(w).inputs(study(w).fouls.labels),
    output:
        table="{results}/derived/fouls/fouls.csv",
    params:
        games=lambda w: study(w).fouls.labels,
        code=lambda w: code("foul_clips:list_fouls"),
        data=lambda w: STUDY.digest(*study(w).fouls.game_files()),
    log:
        "{results}/logs/list_fouls.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_clips:list_fouls --log {log:q} --record {output:q}"
        " --games {params.games:q} --table {output.table:q}"


rule cut_fouls:
    """Each foul and its replays as clips, in MVFoul's layout."""
    input:
        STARTED,
        videos=lambda w: study(w).inputs(study(w).fouls.videos),
    output:
        clips=directory("{data}/fouls/clips"),
        record="{data}/fouls/clips.made",
    params:
        games=lambda w: study(w).fouls.videos,
        cutting=lambda w: study(w).fouls.cutting,
        code=lambda w: code("foul_clips:cut"),
        data=lambda w: STUDY.digest(*study(w).fouls.game_files(with_videos=True)),
        revision=lambda w: revision(rules.cut_fouls.output, w),
    threads: lambda w: study(w).fouls.threads
    log:
        f"{STUDY.results}/logs/{{data}}/cut_fouls.log",
    benchmark:
        f"{STUDY.results}/logs/{{data}}/cut_fouls.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs foul_clips:cut --log {log:q} --record {output:q}"
        " --games {params.games:q} --cutting {params.cutting:q} --threads {threads} --clips {output.clips:q}"
