# Variants: a tracker, or another variant, with some settings changed.

trackers:
  sa-11-scales:
    tracker: sa
    settings:
      scales:
      - 0.975
      - 0.98
      - 0.985
      - 0.99
      - 0.995
      - 1
      - 1.005
      - 1.01
      - 1.015
      - 1.02
      - 1.025
  sa-15-scales:
    tracker: sa
    settings:
      scales:
      - 0.965
      - 0.97
      - 0.975
      - 0.98
      - 0.985
      - 0.99
      - 0.995
      - 1
      - 1.005
      - 1.01
      - 1.015
      - 1.02
      - 1.025
      - 1.03
      - 1.035
  sa-kcf-current: {tracker: sa-kcf, settings: {reference: current}}
  sa-kcf-grey: {tracker: sa-kcf, settings: {colour: false}}

  blur-kcf-no-gate: {tracker: blur-kcf, settings: {measures: none}}
  blur-strong:
    name: Blur, strong
    tracker: blur-kcf-no-gate
    settings: {medium_shrink: 1.75, large_shrink: 2.5}
  blur-no-halving:
    name: Blur, no halving
    tracker: blur-kcf-no-gate
    settings: {halve_from: 100000}
  blur-fixed-1.5:
    name: Blur, fixed 1.5
    tracker: blur-kcf-no-gate
    settings: {small_shrink: 1.5, medium_shrink: 1.5, large_shrink: 1.5}
  blur-fixed-2:
    name: Blur, fixed 2
    tracker: blur-kcf-no-gate
    settings: {small_shrink: 2, medium_shrink: 2, large_shrink: 2}
  blur-fixed-3:
    name: Blur, fixed 3
    tracker: blur-kcf-no-gate
    settings: {small_shrink: 3, medium_shrink: 3, large_shrink: 3}
  blur-kcf-no-blur:
    tracker: blur-kcf
    settings: {small_shrink: 1, medium_shrink: 1, large_shrink: 1}
  blur-kcf-no-psr: {tracker: blur-kcf, settings: {measures: apce}}
  blur-kcf-no-apce: {tracker: blur-kcf, settings: {measures: psr}}
  blur-kcf-no-slowing: {tracker: blur-kcf, settings: {doubtful_rate: 1}}
  blur-kcf-no-search: {tracker: blur-kcf, settings: {search: false}}
  blur-kcf-damped: {tracker: blur-kcf, settings: {doubtful_step: 0.5}}
  blur-kcf-short-history: {tracker: blur-kcf, settings: {history: 5}}
  blur-kcf-found-history: {tracker: blur-kcf, settings: {remember: found}}
  blur-kcf-narrow-peak: {tracker: blur-kcf, settings: {peak_radius: 0.1}}
  gate-0.4-0.3:
    tracker: blur-kcf
    settings: {psr_delta: 0.4, apce_delta: 0.3}
  gate-0.6-0.3:
    tracker: blur-kcf
    settings: {psr_delta: 0.6, apce_delta: 0.3}
  gate-0.25-0.45:
    tracker: blur-kcf
    settings: {psr_delta: 0.25, apce_delta: 0.45}
  gate-0.25-0.6:
    tracker: blur-kcf
    settings: {psr_delta: 0.25, apce_delta: 0.6}
  gate-0.4-0.45:
    tracker: blur-kcf
    settings: {psr_delta: 0.4, apce_delta: 0.45}
  gate-0.6-0.6:
    tracker: blur-kcf
    settings: {psr_delta: 0.6, apce_delta: 0.6}

  fpga-kcf-float32: {tracker: fpga-kcf, settings: {arithmetic: float32}}
  fpga-kcf-step1: {tracker: fpga-kcf, settings: {step: 1}}
  fpga-kcf-12bit: {tracker: fpga-kcf, settings: {bits: 12}}
  fpga-kcf-10bit: {tracker: fpga-kcf, settings: {bits: 10}}
  fpga-kcf-8bit: {tracker: fpga-kcf, settings: {bits: 8}}
  fpga-kcf-6bit: {tracker: fpga-kcf, settings: {bits: 6}}

  player-aware: {gpu: true}
  player-aware-reference:
    tracker: player-aware
    settings:
      window: 180
      stride: 4
      min_side: 44
      max_side: 59
      shared_pass: false
      precision: float32
  player-aware-colour:
    tracker: player-aware
    gpu: false
    settings: {colour_weight: 1}
  player-aware-deep:
    tracker: player-aware
    settings:
      colour_weight: 0
      distractor_weight: 0
      occluder_ratio: 0
      local_tracker: false
      fit_box: false
  # The paper's method, on which all its claims are judged.
  player-aware-no-additions:
    tracker: player-aware-reference
    settings: &no_additions
      fit_box: false
      template_rate: 0
      anchor: 0
      momentum: 0
      occluder_ratio: 0
      recovery_ratio: 0
      leaving_frames: 0
  player-aware-no-additions-no-local:
    tracker: player-aware-no-additions
    settings: {local_tracker: false}
  player-aware-no-additions-no-distractors:
    tracker: player-aware-no-additions
    settings: {distractor_weight: 0}
  player-aware-no-additions-no-selection:
    tracker: player-aware-no-additions
    settings: {select_channels: false}
  # The two trackers that it builds on, as far as its own parts give them.
  player-aware-dat:
    name: DAT (stand-in)
    tracker: player-aware-no-additions-no-local
    gpu: false
    settings: {colour_weight: 1}
  player-aware-tadt:
    name: TADT (stand-in)
    tracker: player-aware-no-additions-no-local
    settings: {colour_weight: 0, distractor_weight: 0}
  # Readings of the paper's local tracker. They take our short cuts, so no verdict rests on them.
  player-aware-quick:
    tracker: player-aware
    settings: *no_additions
  player-aware-quick-no-local:
    tracker: player-aware-quick
    settings: {local_tracker: false}
  player-aware-strict:
    tracker: player-aware-quick
    settings: {stable_iou: 0.85}
  player-aware-boxes:
    tracker: player-aware-quick
    settings: {compare: boxes, stable_iou: 0.4}
  player-aware-vote:
    tracker: player-aware-quick
    settings: {judge: vote, stable_iou: 0.75}
  player-aware-third:
    tracker: player-aware-quick
    settings: {upper_share: 0.33}
  player-aware-mean:
    tracker: player-aware-quick
    settings: {upper_weight: 0.5}
  player-aware-upper:
    tracker: player-aware-quick
    settings: {upper_weight: 1, stable_iou: 0}

  general-no-colour-response: {tracker: general, settings: {colour_weight: 0}}
  general-no-salience: {tracker: general, settings: {salience_weight: 0}}
  general-no-scale: {tracker: general, settings: {scale: false}}
  general-no-outline: {tracker: general, settings: {outline: false}}
  general-no-redetection: {tracker: general, settings: {redetect: false}}

  general-net-no-colour: {tracker: general-net, settings: {colour_weight: 0}}
  general-net-no-calibration:
    tracker: general-net
    settings: {calibration: 0}
  general-net-no-learning: {tracker: general-net, settings: {learnt_share: 0}}
  general-net-no-redetection:
    tracker: general-net
    settings: {redetect: false}

  soccer-no-camera: {tracker: soccer, settings: {camera: false}}
  soccer-no-motion: {tracker: soccer, settings: {motion: false}}
  soccer-no-kit: {tracker: soccer, settings: {kit: false}}
  soccer-no-silhouette: {tracker: soccer, settings: {silhouette: false}}
  soccer-no-background: {tracker: soccer, settings: {background: false}}
  soccer-no-neighbours: {tracker: soccer, settings: {neighbours: false}}
  soccer-no-recovery: {tracker: soccer, settings: {recovery: false}}
