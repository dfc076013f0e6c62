# my_got10k.yaml
trackers:
  identity: {tracker: got10k, settings: {tracker: "theirs:IdentityTracker", arguments: {}}}
reports:
  my_got10k:
    notebook: comparison
    benchmarks:
      main: {dataset: otb, trackers: [kcf, identity]}
