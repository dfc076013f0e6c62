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


def once_made(grid):
    """The file of a grid's choice. Until it is up to date, Snakemake asks again later."""
    return checkpoints.choose.get(**grid.wildcards).output.choice


onstart:
    # The limit on submissions has no off switch, and leaves a one-second timer running for every finished job.
    # After a hundred jobs those keep a core busy, also during timings.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None
    with guard.refusing():
        guard.lock(STUDY.name)
        jobs = list(workflow.dag.needrun_jobs())
        preflight.check(STUDY, jobs, here=workflow.local_exec)
        due = {str(output) for job in jobs for output in job.output}
        guard.make_way(due | STUDY.after_choices(due))


onsuccess:
    if STUDY.reports.summary != STUDY.results:
        print(f"The pages that these settings change are in {STUDY.reports.summary}/", file=sys.stderr)
    built = {output for job in workflow.dag.jobs for output in job.output}
    pages = [Path(page) for page in STUDY.standard.reports.pages if page in built]
    if pages and "compare" in STUDY.config:
        from touchline.study.comparison import compare  # takes two seconds

        print(compare(Path(STUDY.results), pages, STUDY.config["compare"]["within_intervals"]), file=sys.stderr)
