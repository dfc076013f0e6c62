# Snakemake's own config. `--config` and `--configfile` add to it, and it is laid over the study that it names.
study: demo
