# One stage, which always asks Snakemake: only it knows every file that a result depends on.
# That is why every output persists, and why its records are outputs too.
stages:
  workflow:
    cmd:
    - mkdir -p data/${study} results/${study}/derived results/${study}/timings
    - snakemake --cores ${cores} all --config study=${study} "data=${data}"
    - PYTHONPATH=src python -m touchline.study.report.headline results/${study}
    always_changed: true
    outs:
    - .snakemake/metadata: {persist: true}
    - .made/results/${study}: {persist: true}
    - data/${study}: {persist: true}
    - results/${study}/runs: {persist: true}
    - results/${study}/boxes: {persist: true}
    - results/${study}/scores: {persist: true}
    - results/${study}/timings: {persist: true}
    - results/${study}/derived: {persist: true}
    - results/${study}/reports: {persist: true}
    - results/${study}/curves: {persist: true}
    - results/${study}/site: {persist: true}
    - results/${study}/tables: {persist: true, cache: false}
    - results/${study}/figures: {persist: true, cache: false}
    - results/${study}/claims.csv: {persist: true, cache: false}
    - results/${study}/metrics.json: {persist: true, cache: false}
    metrics:
    - results/${study}/headline.json: {persist: true, cache: false}
plots:
- results/${study}/curves/success:
    template: workflow/curves.json
    x: threshold
    y: share
    x_label: IoU threshold
- results/${study}/curves/precision:
    template: workflow/curves.json
    x: threshold
    y: share
    x_label: centre error threshold (px)
