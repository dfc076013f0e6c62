rule dataset:
    output:
        made=f"{STUDY.data}/{{dataset}}.made",
    params:
        job=lambda w: STUDY.dataset_job(w.dataset),
        files=files,
    log:
        f"{LOGS}/dataset/{{dataset}}.log",
    conda:
        ENVIRONMENT
    shell:
        CALL


rule track:
    input:
        lambda w: STUDY.dataset_files(w.dataset),
    output:
        runs=STUDY.run_file,
    params:
        job=lambda w: STUDY.track_job(**w),
        files=files,
    resources:
        gpu=lambda w: gpus(w.tracker),
    log:
        f"{LOGS}/track/{{dataset}}/{{tracker}}/{{protocol}}/{{clip}}.log",
    conda:
        ENVIRONMENT
    shell:
        CALL


rule score:
    input:
        runs=lambda w: STUDY.run_files(**w),
    output:
        scores=STUDY.score_file,
        boxes=directory(f"{RESULTS}/boxes/{{dataset}}/{{tracker}}/{{protocol}}"),
    params:
        job=lambda w: STUDY.score_job(**w),
        files=files,
    log:
        f"{LOGS}/score/{{dataset}}/{{tracker}}/{{protocol}}.log",
    conda:
        ENVIRONMENT
    shell:
        CALL


rule time_trackers:
    input:
        lambda w: STUDY.dataset_files(w.dataset),
    output:
        timings=STUDY.timing_file,
    params:
        job=lambda w: STUDY.timing_job(**w),
        files=files,
    threads: ALL_CORES  # so that nothing else runs meanwhile
    log:
        f"{LOGS}/time_trackers/{{report}}/{{dataset}}.log",
    conda:
        ENVIRONMENT
    shell:
        CALL
