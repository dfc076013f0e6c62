# What all studies share. A study's file adds to this, and null removes a key.

trackers:
  sa-kcf-current: {tracker: sa-kcf, settings: {reference: current}}
  sa-kcf-grey: {tracker: sa-kcf, settings: {colour: false}}

  blur-kcf-no-gate: {tracker: blur-kcf, settings: {measures: none}}
  blur-strong: {tracker: blur-kcf-no-gate, settings: {medium_shrink: 1.75, large_shrink: 2.5}}
  blur-no-halving: {tracker: blur-kcf-no-gate, settings: {halve_from: 100000}}
  blur-fixed-1.5: {tracker: blur-kcf-no-gate, settings: {small_shrink: 1.5, medium_shrink: 1.5, large_shrink: 1.5}}
  blur-fixed-2: {tracker: blur-kcf-no-gate, settings: {small_shrink: 2, medium_shrink: 2, large_shrink: 2}}
  blur-fixed-3: {tracker: blur-kcf-no-gate, settings: {small_shrink: 3, medium_shrink: 3, large_shrink: 3}}
  blur-kcf-no-blur: {tracker: blur-kcf, settings: {medium_shrink: 1, large_shrink: 1}}
  blur-kcf-no-psr: {tracker: blur-kcf, settings: {measures: apce}}
  blur-kcf-no-apce: {tracker: blur-kcf, settings: {measures: psr}}
  blur-kcf-no-slowing: {tracker: blur-kcf, settings: {doubtful_rate: 1}}
  blur-kcf-no-search: {tracker: blur-kcf, settings: {search: false}}
  blur-kcf-damped: {tracker: blur-kcf, settings: {doubtful_step: 0.5}}
  blur-kcf-short-history: {tracker: blur-kcf, settings: {history: 5}}
  blur-kcf-found-history: {tracker: blur-kcf, settings: {remember: found}}
  blur-kcf-narrow-peak: {tracker: blur-kcf, settings: {peak_radius: 0.1}}
  gate-0.4-0.3: {tracker: blur-kcf, settings: {psr_delta: 0.4}}
  gate-0.6-0.3: {tracker: blur-kcf, settings: {psr_delta: 0.6}}
  gate-0.25-0.45: {tracker: blur-kcf, settings: {apce_delta: 0.45}}
  gate-0.25-0.6: {tracker: blur-kcf, settings: {apce_delta: 0.6}}
  gate-0.4-0.45: {tracker: blur-kcf, settings: {psr_delta: 0.4, apce_delta: 0.45}}
  gate-0.6-0.6: {tracker: blur-kcf, settings: {psr_delta: 0.6, apce_delta: 0.6}}

  fpga-kcf-float32: {tracker: fpga-kcf, settings: {arithmetic: float32}}
  fpga-kcf-step1: {tracker: fpga-kcf, settings: {step: 1}}
  fpga-kcf-12bit: {tracker: fpga-kcf, settings: {bits: 12}}
  fpga-kcf-10bit: {tracker: fpga-kcf, settings: {bits: 10}}
  fpga-kcf-8bit: {tracker: fpga-kcf, settings: {bits: 8}}
  fpga-kcf-6bit: {tracker: fpga-kcf, settings: {bits: 6}}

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

  blur_thresholds:
    sections: [blur]
    data: The thresholds come from the real sizes of OTB-2015's 100 targets in every study.
    benchmarks:
      factors:
        dataset: otb
        trackers: [kcf, blur-kcf-no-gate, blur-strong, blur-no-halving, blur-fixed-1.5, blur-fixed-2, blur-fixed-3]
      examples: {dataset: otb, trackers: [kcf, blur-fixed-1.5], protocols: [sre]}
    timing:
      otb: {frames: 1000, runs: 2}
  confidence_gating:
    benchmarks:
      method: {dataset: otb, trackers: [kcf, blur-kcf-no-gate, blur-kcf], protocols: [ope, tre]}
      baseline: {dataset: otb, trackers: [kcf, published-kcf]}
      ablation:
        dataset: otb
        trackers: [blur-kcf, blur-kcf-no-gate, blur-kcf-no-blur, blur-kcf-no-psr, blur-kcf-no-apce,
                   blur-kcf-no-slowing, blur-kcf-no-search, blur-kcf-damped, blur-kcf-short-history,
                   blur-kcf-found-history, blur-kcf-narrow-peak]
      sweep:
        dataset: otb
        trackers: [blur-kcf, gate-0.4-0.3, gate-0.6-0.3, gate-0.25-0.45, gate-0.25-0.6, gate-0.4-0.45, gate-0.6-0.6]
    timing:
      otb: {frames: 1000, runs: 2, trackers: [kcf, blur-kcf-no-gate, blur-kcf]}
    parameters:
      occluded_clip: Jogging
      hidden_frames: [69, 79]
      moments: [[clear, Jogging, 40], [blurred by motion, Deer, 24], [occluded, Jogging, 73]]

  fpga_timing:
    sections: [fpga]
    data: The cores are simulated and synthesised; nothing ran on a board.
    benchmarks:
      words:
        dataset: otb
        trackers: [kcf, fpga-kcf-float32, fpga-kcf-step1, fpga-kcf, fpga-kcf-12bit, fpga-kcf-10bit, fpga-kcf-8bit,
                   fpga-kcf-6bit]

  foul_clips: {sections: [fouls]}
  foul_recognition: {sections: [fouls]}

site:
  footage: false
