# One stage: Snakemake decides what to rerun, from the records in .snakemake/metadata.
# That is why every output persists, and why the records are an output too.
stages:
  workflow:
    cmd: >-
      mkdir -p data/${study} results/${study}/derived results/${study}/timings &&
      snakemake --cores ${cores} all --config study=${study} "data=${data}"
    deps: [Snakefile, config, workflow, notebooks, src, '${data}']
    params:
      - config/defaults.yaml:
      - config/${study}.yaml:
    outs:
      - .snakemake/metadata: {persist: true}
      - data/${study}: {persist: true}
      - results/${study}/runs: {persist: true}
      - results/${study}/boxes: {persist: true}
      - results/${study}/scores: {persist: true}
      - results/${study}/timings: {persist: true}
      - results/${study}/derived: {persist: true}
      - results/${study}/reports: {persist: true}
      - results/${study}/site: {persist: true}
      - results/${study}/claims.csv: {persist: true, cache: false}
    metrics:
      - results/${study}/metrics.json: {persist: true, cache: false}
