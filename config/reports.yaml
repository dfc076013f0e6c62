# What each notebook compares.

reports:
  scale_adaptation:
    benchmarks:
      paper:
        dataset: otb
        trackers: [kcf, sa, sa-kcf]
        protocols: [ope, tre, sre]
      ablation:
        dataset: otb
        trackers: [sa-kcf, sa-kcf-current, sa-kcf-grey]
      peers:
        dataset: otb
        trackers: [kcf, sa, sa-kcf, opencv-kcf, published-kcf, published-samf]
      resets: {dataset: vot, trackers: [kcf, sa, sa-kcf], protocols: [reset]}
    timing:
      otb:
        frames: 1000
        trackers: [kcf, sa, sa-11-scales, sa-15-scales, sa-kcf, opencv-kcf]
    parameters:
      paper_targets:
      - Basketball
      - Car4
      - CarScale
      - Couple
      - David
      - Deer
      - Football1
      - Jogging-1
      - MotorRolling
      - Skiing
      scale_clip: Car4
      crowd_clip: Basketball
      strips: {Car4: [100, 365, 650], Basketball: [21, 83, 124]}

  blur_thresholds:
    sections: [blur]
    data: >-
      The thresholds come from the real sizes of OTB-2015's 100 targets in
      every study.
    benchmarks:
      factors:
        dataset: otb
        trackers:
        - kcf
        - blur-kcf-no-gate
        - blur-strong
        - blur-no-halving
        - blur-fixed-1.5
        - blur-fixed-2
        - blur-fixed-3
      examples:
        dataset: otb
        trackers: [kcf, blur-fixed-1.5]
        protocols: [sre]
    timing:
      otb: {frames: 1000, runs: 2}
  confidence_gating:
    benchmarks:
      method:
        dataset: otb
        trackers: [kcf, blur-kcf-no-gate, blur-kcf]
        protocols: [ope, tre]
      baseline: {dataset: otb, trackers: [kcf, published-kcf]}
      ablation:
        dataset: otb
        trackers:
        - blur-kcf
        - blur-kcf-no-gate
        - blur-kcf-no-blur
        - blur-kcf-no-psr
        - blur-kcf-no-apce
        - blur-kcf-no-slowing
        - blur-kcf-no-search
        - blur-kcf-damped
        - blur-kcf-short-history
        - blur-kcf-found-history
        - blur-kcf-narrow-peak
      sweep:
        dataset: otb
        trackers:
        - blur-kcf
        - gate-0.4-0.3
        - gate-0.6-0.3
        - gate-0.25-0.45
        - gate-0.25-0.6
        - gate-0.4-0.45
        - gate-0.6-0.6
    timing:
      otb:
        frames: 1000
        runs: 2
        trackers: [kcf, blur-kcf-no-gate, blur-kcf]
    parameters:
      occluded_clip: Jogging
      hidden_frames: [69, 79]
      moments:
      - [clear, Jogging, 40]
      - [blurred by motion, Deer, 24]
      - [occluded, Jogging, 73]

  fpga_timing:
    sections: [fpga]
    data: The cores are simulated and synthesised; nothing ran on a board.
    benchmarks:
      words:
        dataset: otb
        trackers:
        - kcf
        - fpga-kcf-float32
        - fpga-kcf-step1
        - fpga-kcf
        - fpga-kcf-12bit
        - fpga-kcf-10bit
        - fpga-kcf-8bit
        - fpga-kcf-6bit

  foul_clips: {sections: [fouls]}
  foul_recognition: {sections: [fouls]}

  player_tracking:
    benchmarks:
      field:
        dataset: soccer
        trackers:
        - player-aware
        - player-aware-colour
        - kcf
        - sa
        - sa-kcf
        - blur-kcf
        - general
        - soccer
        - opencv-kcf
        - opencv-csrt
        - opencv-mosse
        - opencv-medianflow
        - opencv-nanotrack
        - opencv-vittrack
      resets:
        dataset: crossings
        trackers:
        - player-aware
        - player-aware-colour
        - player-aware-deep
        - kcf
        - sa-kcf
        - general
        - soccer
        - opencv-csrt
        - opencv-nanotrack
        - opencv-vittrack
        protocols: [reset]
      paper:
        dataset: few_crossings
        trackers:
        - player-aware
        - player-aware-no-additions
        - player-aware-dat
        - player-aware-tadt
        - kcf
        - sa
        - opencv-kcf
        - opencv-csrt
        - opencv-mosse
        - opencv-medianflow
        - general
        - soccer
        - opencv-nanotrack
        - opencv-vittrack
    timing:
      soccer: {frames: 40, runs: 2, clips: 2}
      few_crossings:
        frames: 8
        runs: 2
        clips: 2
        trackers: [player-aware, player-aware-no-additions]
    parameters:
      rivals:
      - player-aware-dat
      - player-aware-tadt
      - kcf
      - sa
      - opencv-kcf
      - opencv-csrt
      - opencv-mosse
      - opencv-medianflow
      tuning_clip: SNMOT-060
  local_tracker:
    benchmarks:
      ablation:
        dataset: few_crossings
        trackers:
        - player-aware
        - player-aware-no-additions
        - player-aware-no-additions-no-local
        - player-aware-no-additions-no-distractors
        - player-aware-no-additions-no-selection
      readings:
        dataset: crossings
        trackers:
        - player-aware-quick-no-local
        - player-aware-quick
        - player-aware-strict
        - player-aware-boxes
        - player-aware-vote
        - player-aware-third
        - player-aware-mean
        - player-aware-upper
    parameters:
      tuning_clip: SNMOT-060

  general_tracking:
    benchmarks:
      field:
        dataset: otb
        trackers:
        - general
        - general-net
        - nanotrack
        - opencv-nanotrack
        - opencv-vittrack
        - opencv-csrt
        - opencv-kcf
        - kcf
        - sa
        - sa-kcf
        - blur-kcf
        - published-staple
        - published-ccot
        - published-siamrpn
      field_beyond:
        dataset: beyond
        trackers:
        - general
        - general-net
        - nanotrack
        - opencv-nanotrack
        - opencv-vittrack
      starts:
        dataset: otb
        trackers: [general, general-net, nanotrack, sa-kcf]
        protocols: [sre]
      ablation:
        dataset: otb
        trackers: &general_parts
        - general
        - general-no-salience
        - general-no-outline
        - general-net
        - general-net-no-colour
        - general-net-no-redetection
      ablation_beyond:
        dataset: beyond
        trackers: *general_parts
    timing:
      otb:
        frames: 60
        trackers:
        - general
        - general-net
        - nanotrack
        - opencv-nanotrack
        - opencv-vittrack
        - opencv-csrt
        - opencv-kcf
        - kcf
        - sa-kcf
        - blur-kcf
      beyond:
        frames: 60
        trackers:
        - general
        - general-net
        - nanotrack
        - opencv-nanotrack
        - opencv-vittrack
    parameters:
      tuning_clips:
      - Bolt2
      - CarScale
      - Crossing
      - David
      - Deer
      - Freeman1
      - Human9
      - Jogging
      - MotorRolling
      - Skiing
      - DTB70-BMX3
      - DTB70-Gull1
      - UAV123-bike1
      - UAV123-boat1
      - UAV123-building4
      - UAV123-group2
      - UAV123-person9
      - UAV123-person11
      - UAV123-wakeboard10
      - UAVDT-S0601
      - VOT-ball
      - VOT-bicycle

  soccer_tracking:
    sections: [team]
    benchmarks:
      single:
        dataset: soccer
        trackers:
        - soccer
        - general
        - kcf
        - opencv-csrt
        - opencv-nanotrack
        - opencv-vittrack
      joint:
        dataset: soccer
        trackers: [soccer, soccer-no-neighbours]
        protocols: [joint]
      ablation:
        dataset: soccer
        trackers:
        - soccer
        - soccer-no-camera
        - soccer-no-motion
        - soccer-no-kit
        - soccer-no-silhouette
        - soccer-no-background
        - soccer-no-neighbours
        - soccer-no-recovery
    timing:
      soccer:
        frames: 100
        runs: 3
        clips: 2
        trackers:
        - soccer
        - general
        - kcf
        - opencv-csrt
        - opencv-nanotrack
        - opencv-vittrack

  match_tracking:
    parameters: {match_dataset: soccer}

  speed:
    sections: [speed]
    data: >-
      Inputs are rendered, except for the three protocols and the whole
      team, which use the study's clips.
