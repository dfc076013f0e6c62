from touchline.study.plan.identity import code, data
from touchline.study.records import revision

SUMMARY = STUDY.reports.summary  # results/<study>, unless an override changes a page
# A site of rendered data shows the real verdicts that git keeps. As inputs they would start that study.
COMMITTED = [] if STUDY.name == "subset" else ["results/subset"]


rule notebook:
    """A report's notebook through papermill, with its tables and figures, and as one HTML page."""
    input:
        STARTED,
        notebook=lambda w: ancient(study(w).reports.notebook(w.report).path),
        results=lambda w: study(w).reports.results(w.report),
        runs=lambda w: study(w).reports.runs(w.report),
        chosen=lambda w: study(w).reports.chosen(w.report, once_made, boxes=False),
    output:
        folder=directory("{results}/reports/{report}"),
        page="{results}/reports/{report}/page.json",
        html="{results}/reports/{report}/report.html",
    params:
        context=lambda w: study(w).reports.context(w.report),
        code=lambda w: code("reports:execute", *study(w).reports.notebook(w.report).imports),
        data=lambda w: study(w).digest(*study(w).reports.read_directly(w.report)),
        revision=lambda w: revision(rules.notebook.output, w),
    log:
        "{results}/logs/notebook/{report}.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs reports:execute --log {log:q} --record {output:q}"
        " --context {params.context:q} --page {output.page:q} --html {output.html:q}"


for report_name in STUDY.reports.config:

    rule:
        name:
            report_name
        input:
            STUDY.reports.everything(report_name),
            lambda w, name=report_name: STUDY.reports.chosen(name, once_made),


rule summary:
    """The small results that belong in git, and the curves that DVC draws."""
    input:
        STARTED,
        pages=STUDY.reports.pages,
    output:
        metrics=f"{SUMMARY}/metrics.json",
        claims=report(f"{SUMMARY}/claims.csv", category="Claims", labels={"table": "claims"}),
        tables=directory(f"{SUMMARY}/tables"),
        figures=directory(f"{SUMMARY}/figures"),
        curves=directory(f"{SUMMARY}/curves"),
    params:
        code=lambda w: code("reports:summarise"),
        revision=lambda w: revision(rules.summary.output, w),
    log:
        f"{SUMMARY}/logs/summary.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs reports:summarise --log {log:q} --record {output:q}"
        " --pages {input.pages:q} --metrics {output.metrics:q} --claims {output.claims:q}"
        " --tables {output.tables:q} --figures {output.figures:q} --curves {output.curves:q}"


rule site:
    """Every page and an index of claims, as a static folder without licensed footage."""
    input:
        STARTED,
        pages=STUDY.reports.pages,
        claims=rules.summary.output.claims,
        metrics=rules.summary.output.metrics,
    output:
        site=report(directory(f"{SUMMARY}/site"), patterns=["{page}/index.html"], category="Pages", labels={"page": "{page}"}),
        index=f"{SUMMARY}/site/index.html",
    params:
        footage=STUDY.config["site"].get("footage", False),
        front=lambda w: {key: text for key, text in STUDY.config["site"].items() if key != "footage"},
        command=lambda w: STUDY.reports.whole_command,
        committed=COMMITTED,
        data=lambda w: data("CITATION.cff", *expand("{folder}/{kept}", folder=COMMITTED, kept=["claims.csv", "tables"])),
        code=lambda w: code("reports:publish"),
        revision=lambda w: revision(rules.site.output, w),
    log:
        f"{SUMMARY}/logs/site.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs reports:publish --log {log:q} --record {output:q}"
        " --pages {input.pages:q} --claims {input.claims:q} --metrics {input.metrics:q}"
        " --footage {params.footage} --command {params.command:q} --committed {params.committed:q}"
        " --front {params.front:q} --site {output.site:q}"
