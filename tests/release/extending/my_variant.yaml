# my_variant.yaml
trackers:
  kcf-narrow: {tracker: kcf, settings: {window: 1.5, regularisation: 1e-3}}
reports:
  my_variant:
    notebook: comparison
    benchmarks:
      main: {dataset: otb, trackers: [kcf, kcf-narrow]}
