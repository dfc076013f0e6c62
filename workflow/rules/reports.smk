PAGES = expand(f"{RESULTS}/reports/{{report}}/page.json", report=STUDY.reports)


rule notebook:
    input:
        lambda w: STUDY.report_files(w.report),
    output:
        html=report(f"{RESULTS}/reports/{{report}}/report.html", category="Notebooks", labels={"page": "{report}"}),
        executed=f"{RESULTS}/reports/{{report}}/notebook.ipynb",
        page=f"{RESULTS}/reports/{{report}}/page.json",
    params:
        job=lambda w: STUDY.report_job(w.report),
        files=files,
    log:
        f"{LOGS}/notebook/{{report}}.log",
    conda:
        ENVIRONMENT
    shell:
        CALL


for report_name in STUDY.reports:

    rule:
        name:
            report_name
        input:
            f"{RESULTS}/reports/{report_name}/report.html",


rule summary:
    input:
        pages=PAGES,
    output:
        metrics=f"{RESULTS}/metrics.json",
        claims=report(f"{RESULTS}/claims.csv", category="Claims", labels={"table": "claims"}),
    params:
        job=lambda w: describe("touchline.study.report.summary:summarise"),
        files=files,
    log:
        f"{LOGS}/summary.log",
    conda:
        ENVIRONMENT
    shell:
        CALL


rule site:
    input:
        pages=PAGES,
        claims=rules.summary.output.claims,
        metrics=rules.summary.output.metrics,
    output:
        index=f"{RESULTS}/site/index.html",
    params:
        job=lambda w: describe("touchline.study.report.site:build", **STUDY.config["site"]),
        files=files,
    log:
        f"{LOGS}/site.log",
    conda:
        ENVIRONMENT
    shell:
        CALL
