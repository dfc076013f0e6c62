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

  player-aware: {gpu: true}
  player-aware-reference:
    tracker: player-aware
    settings: {window: 180, stride: 4, min_side: 44, max_side: 59, shared_pass: false, precision: float32}
  player-aware-colour: {tracker: player-aware, gpu: false, settings: {colour_weight: 1}}
  player-aware-deep:
    tracker: player-aware
    settings: {colour_weight: 0, distractor_weight: 0, occluder_ratio: 0, local_tracker: false, fit_box: false}
  # The paper's method, on which its claims are judged.
  player-aware-no-additions:
    tracker: player-aware
    settings: {fit_box: false, template_rate: 0, anchor: 0, momentum: 0, occluder_ratio: 0, recovery_ratio: 0}
  player-aware-no-additions-no-local: {tracker: player-aware-no-additions, settings: {local_tracker: false}}
  player-aware-no-additions-no-distractors: {tracker: player-aware-no-additions, settings: {distractor_weight: 0}}
  player-aware-no-additions-no-selection: {tracker: player-aware-no-additions, settings: {select_channels: false}}
  player-aware-strict: {tracker: player-aware-no-additions, settings: {stable_iou: 0.85}}

  general-no-spatial: {tracker: general, settings: {spatial: false}}
  general-no-temporal: {tracker: general, settings: {temporal: false}}
  general-no-colour-channels: {tracker: general, settings: {colour_channels: false}}
  general-no-colour-response: {tracker: general, settings: {colour_weight: 0}}
  general-no-scale: {tracker: general, settings: {scale: false}}
  general-no-aspect: {tracker: general, settings: {aspect: false}}
  general-no-rotation: {tracker: general, settings: {rotation: false}}
  general-no-gate: {tracker: general, settings: {gate: false}}
  general-no-redetection: {tracker: general, settings: {redetect: false}}

  soccer-no-camera: {tracker: soccer, settings: {camera: false}}
  soccer-no-motion: {tracker: soccer, settings: {motion: false}}
  soccer-no-kit: {tracker: soccer, settings: {kit: false}}
  soccer-no-silhouette: {tracker: soccer, settings: {silhouette: false}}
  soccer-no-background: {tracker: soccer, settings: {background: false}}
  soccer-no-neighbours: {tracker: soccer, settings: {neighbours: false}}
  soccer-no-recovery: {tracker: soccer, settings: {recovery: false}}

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
team: {trackers: [soccer, general, opencv-nanotrack], clips: 2, frames: 100, threads: 2}

# Usual sizes; each is also run ten times as large.
speed:
  trackers:  # frames
    {general: 50, soccer: 50, kcf: 100, sa: 50, sa-kcf: 50, blur-kcf: 100, fpga-kcf: 50, player-aware: 10,
     opencv-kcf: 50, opencv-csrt: 10, opencv-mosse: 100, opencv-medianflow: 50, opencv-nanotrack: 20,
     opencv-vittrack: 20}
  programs: [general, soccer, kcf, sa, sa-kcf, blur-kcf, fpga-kcf, player-aware]
  cases:
    decoding: {size: 25, picture: [1920, 1080]}
    start_up: {size: 25, picture: [1920, 1080]}
    box_scores: {size: 50}
    foul_scores: {size: 300}
    cutting: {size: 1}
    classifier:
      size: 1
      jobs: true
      settings: &timed_network {encoder: timm/resnet18.a1_in1k, frames: 2, stride: 4, width: 112, height: 64, epochs: 2}
    fine_tuning: {size: 1, settings: *timed_network}
    workflow: {size: 2}
  protocols: {dataset: otb, tracker: kcf, clips: 15}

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

  player_tracking:
    benchmarks:
      field:
        dataset: soccer
        trackers: &players [player-aware, player-aware-no-additions, player-aware-colour, player-aware-deep,
                   kcf, sa, sa-kcf, blur-kcf, general, soccer,
                   opencv-kcf, opencv-csrt, opencv-mosse, opencv-medianflow, opencv-nanotrack, opencv-vittrack]
      resets: {dataset: crossings, trackers: *players, protocols: [reset]}
      reference: {dataset: crossings, trackers: [player-aware, player-aware-reference]}
    timing:
      soccer: {frames: 40, runs: 2, clips: 2}
      crossings: {frames: 8, runs: 2, clips: 2, trackers: [player-aware, player-aware-reference]}
    parameters:
      tuning_clip: SNMOT-060
  local_tracker:
    benchmarks:
      ablation:
        dataset: crossings
        trackers: [player-aware, player-aware-no-additions, player-aware-no-additions-no-local,
                   player-aware-no-additions-no-distractors, player-aware-no-additions-no-selection,
                   player-aware-strict]
    parameters:
      tuning_clip: SNMOT-060

  general_tracking:
    benchmarks:
      field:
        dataset: otb
        trackers: [general, kcf, sa, sa-kcf, blur-kcf, opencv-kcf, opencv-csrt, opencv-vittrack, opencv-nanotrack,
                   published-staple, published-ccot, published-siamrpn]
      starts: {dataset: otb, trackers: [general, sa-kcf, opencv-nanotrack], protocols: [sre]}
      ablation:
        dataset: otb
        trackers: [general, general-no-spatial, general-no-temporal, general-no-colour-channels,
                   general-no-colour-response, general-no-scale, general-no-aspect, general-no-rotation,
                   general-no-gate, general-no-redetection]
    timing:
      otb:
        frames: 60
        trackers: [general, kcf, sa, sa-kcf, blur-kcf, opencv-kcf, opencv-csrt, opencv-vittrack, opencv-nanotrack]
    parameters:
      tuning_clips: [Bolt2, CarScale, Crossing, Deer, Freeman1, Human9, Jogging, MotorRolling]

  soccer_tracking:
    sections: [team]
    benchmarks:
      single: {dataset: soccer, trackers: [soccer, general, kcf, opencv-csrt, opencv-nanotrack, opencv-vittrack]}
      joint: {dataset: soccer, trackers: [soccer, soccer-no-neighbours], protocols: [joint]}
      ablation:
        dataset: soccer
        trackers: [soccer, soccer-no-camera, soccer-no-motion, soccer-no-kit, soccer-no-silhouette,
                   soccer-no-background, soccer-no-neighbours, soccer-no-recovery]
    timing:
      soccer: {frames: 100, runs: 3, clips: 2, trackers: [soccer, general, kcf, opencv-csrt, opencv-nanotrack, opencv-vittrack]}

  speed:
    sections: [speed]
    data: Inputs are rendered, except for the three protocols and the whole team, which use the study's clips.

site:
  footage: false
