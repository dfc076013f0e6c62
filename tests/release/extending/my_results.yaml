# my_results.yaml
trackers:
  their-paper: {results: data/own/their-boxes}
reports:
  my_results:
    notebook: comparison
    benchmarks:
      main: {dataset: otb, trackers: [kcf, their-paper]}
