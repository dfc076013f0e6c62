# my_tracker.yaml
trackers:
  template: {tracker: "mine:Template", settings: {reach: 30}, time_limit: 60}
reports:
  my_tracker:
    notebook: comparison
    benchmarks:
      main: {dataset: otb, trackers: [kcf, template], protocols: [ope, reset]}
    timing:
      otb: {frames: 20}
