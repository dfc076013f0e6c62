# What all studies share. A study's file adds to this, and null removes a key.

trackers:
  sa-kcf-current: {tracker: sa-kcf, settings: {reference: current}}
  sa-kcf-grey: {tracker: sa-kcf, settings: {colour: false}}

reports:
  scale_adaptation:
    benchmarks:
      paper: {dataset: otb, trackers: [kcf, sa, sa-kcf], protocols: [ope, tre, sre]}
      ablation: {dataset: otb, trackers: [sa-kcf, sa-kcf-current, sa-kcf-grey]}
      peers: {dataset: otb, trackers: [kcf, sa, sa-kcf, opencv-kcf, published-kcf, published-samf]}
      resets: {dataset: vot, trackers: [kcf, sa, sa-kcf], protocols: [reset]}
    timing:
      otb: {frames: 1000}
    parameters:
      paper_targets: [Basketball, Car4, CarScale, Couple, David, Deer, Football1, Jogging-1, MotorRolling, Skiing]
      scale_clip: Car4
      crowd_clip: Basketball
      strips: {Car4: [100, 365, 650], Basketball: [21, 83, 124]}

site:
  footage: false
