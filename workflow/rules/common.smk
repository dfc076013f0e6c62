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
    built = {output for job in workflow.dag.jobs for output in job.output}
    pages = [Path(page) for page in STUDY.standard.reports.pages if page in built]
    if pages and "compare" in STUDY.config:
        from touchline.study.comparison import compare  # takes two seconds

        print(compare(Path(STUDY.results), pages, STUDY.config["compare"]["within_intervals"]), file=sys.stderr)
