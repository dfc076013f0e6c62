# my_data.yaml
datasets:
  lab: {layout: otb, path: data/own/lab, description: Sequences from our lab.}
reports:
  my_data:
    notebook: comparison
    benchmarks:
      main: {dataset: lab, trackers: [kcf]}
