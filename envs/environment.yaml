# For `snakemake --software-deployment-method conda`. `make all` uses the same pins without conda.
name: touchline
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
