# Above this size Snakemake compares only times, which `dvc pull` does not keep.
max-checksum-file-size: 100000000000
rerun-incomplete: true
keep-going: true
scheduler: greedy
nolock: true  # onstart takes a lock that does not survive a kill
