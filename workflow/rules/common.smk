wildcard_constraints:
    results=r"results/[^/]+(/ablations/(cache/)?[^/]+)?",
    data=r"data/[^/]+(/ablations/cache/[^/]+)?",
    dataset="[^/]+",
    tracker="[^/]+",
    protocol="[a-z]+",
    clip="[^/]+",
    report="[^/]+",
    variant="[^/]+",
    store="[0-9a-f]+",


onstart:
    with guard.refusing():
        guard.lock(STUDY.name)
        guard.make_way(output for job in workflow.dag.needrun_jobs() for output in job.output)


onsuccess:
    if STUDY.reports.summary != STUDY.results:
        print(f"The pages that these settings change are in {STUDY.reports.summary}/", file=sys.stderr)
