# What all studies share. A study's file adds to this, and null removes a key.

include: [trackers.yaml, reports.yaml, detector.yaml]

# The clustering of OTB-2015's target areas. Its two thresholds become settings of blur-kcf and its variants.
blur: {linkage: average, clusters: 4, group: 5}

fpga:
  dataset: otb
  cells: 32
  bits: 16
  simulator: amaranth
  simulated_frames: 2
  corner_cells: 16
  timed_frames: 200
  assumed: {clock_mhz: 100, transfer_us: 10, board_slowdown: 30}

# Everybody in view, decoding included, as on a two-core laptop.
team:
  trackers: [soccer, general, opencv-nanotrack]
  clips: 2
  frames: 100
  threads: 2

# Usual sizes; each is also run ten times as large.
speed:
  # Frames for each tracker.
  trackers:
    general: 50
    soccer: 50
    kcf: 100
    sa: 50
    sa-kcf: 50
    blur-kcf: 100
    fpga-kcf: 50
    player-aware: 10
    opencv-kcf: 50
    opencv-csrt: 10
    opencv-mosse: 100
    opencv-medianflow: 50
    opencv-nanotrack: 20
    opencv-vittrack: 20
  programs:
  - general
  - soccer
  - kcf
  - sa
  - sa-kcf
  - blur-kcf
  - fpga-kcf
  - player-aware
  cases:
    decoding: {size: 25, picture: [1920, 1080]}
    start_up: {size: 25, picture: [1920, 1080]}
    box_scores: {size: 28}
    foul_scores: {size: 300}
    cutting: {size: 1}
    classifier:
      size: 1
      jobs: true
      settings: &timed_network
        encoder: timm/resnet18.a1_in1k
        frames: 2
        stride: 4
        width: 112
        height: 64
        epochs: 2
    fine_tuning:
      size: 1
      settings: *timed_network
    workflow: {size: 2}
  protocols: {dataset: otb, tracker: kcf, clips: 15}

site:
  footage: false
