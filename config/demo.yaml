# Rendered footage: runs anywhere in minutes, and confirms nothing about real footage.

synthetic: true  # for a page that reads no dataset

datasets:
  otb:
    layout: otb
    description: Four rendered sequences in OTB's layout.
    clips: &otb [Zoom, Pan, Crossing, Hidden]
    make:
      function: touchline.synthetic.tracking:render_otb
      settings: {names: *otb, frames: 80, seed: 0}
  vot:
    layout: vot
    description: One rendered sequence in VOT's layout.
    clips: &vot [Turn]
    make:
      function: touchline.synthetic.tracking:render_vot
      settings: {names: *vot, frames: 80, seed: 0}
  beyond:
    same_as: vot
    description: >-
      One rendered sequence, in place of those from other benchmarks.
  soccer:
    layout: mot
    description: Two rendered clips in SoccerNet-Tracking's layout.
    clips: &soccer [TeamMates, Opponents]
    make:
      function: touchline.synthetic.tracking:render_mot
      settings: {names: *soccer, frames: 110, seed: 0}
  crossings:
    same_as: soccer
    description: Short runs through crossings in the soccer clips.
    sample: {runs: 2, frames: 40}
  few_crossings:
    same_as: soccer
    description: One short run through a crossing in each soccer clip.
    sample: {runs: 1, frames: 40}

trackers:
  player-aware: {settings: {backbone: timm/resnet18.a1_in1k}}

# These need files that the demo does not download.
leave_out:
- general-net
- nanotrack
- opencv-nanotrack
- opencv-vittrack
- published-kcf
- published-samf
- published-staple
- published-ccot
- published-siamrpn

fpga:
  simulated_frames: 1
  corner_cells: 8

fouls:
  games:
    description: One short rendered match in SoccerNet-v2's layout.
    render: {seed: 0}
  mvfoul:
    description: >-
      Rendered multi-view fouls in MVFoul's layout; no two splits share a
      scene or stadium.
    render:
      actions: {train: 128, valid: 32, test: 64, challenge: 4}
      size: [200, 112]
      seed: 0
  seeds: [0, 1, 2]
  settings:
    encoder: timm/resnet18.a1_in1k
    frames: 6
    stride: 4
    width: 112
    height: 64
    epochs: 15
    batch: 32
    hidden: 128
    learning_rate: 0.002
  comparisons:
    encoders:
      change-mean: {pooling: mean}
      change-attention: {pooling: attention}
      still-mean: {over_time: mean, pooling: mean}
      still-max: {over_time: mean, pooling: max}
      still-attention: {over_time: mean, pooling: attention}
    views: {live-only: {views: live}, replays-only: {views: replays}}
    frame_rate: {half-rate: {frames: 3, stride: 8}}
    tasks: {type-only: {task: type}, sanction-only: {task: sanction}}
    ideas:
      view-embedding: {view_embedding: true}
      centre-crop: {full_width: false, width: 56}
    control: {shuffled-labels: {shuffle_labels: true}}

team: {frames: 50}

speed:
  programs: [general, soccer, kcf]
  cases:
    decoding: {picture: [1280, 720]}
    start_up: {picture: [1280, 720]}
    box_scores: {size: 4}
    classifier: {jobs: false}
    fine_tuning:
    workflow: {size: 1}
  protocols: {clips: 2}

reports:
  scale_adaptation:
    parameters:
      paper_targets: *otb
      scale_clip: Zoom
      crowd_clip: Crossing
      strips:
        Car4:
        Basketball:
        Zoom: [10, 45, 80]
        Crossing: [10, 45, 80]

  blur_thresholds:
    benchmarks:
      factors:
        trackers:
        - kcf
        - blur-kcf-no-gate
        - blur-strong
        - blur-no-halving
        - blur-fixed-1.5
        - blur-fixed-3
      examples: {protocols: [ope]}
  confidence_gating:
    benchmarks:
      method: {protocols: [ope]}
      ablation:
        trackers:
        - blur-kcf
        - blur-kcf-no-gate
        - blur-kcf-no-psr
        - blur-kcf-no-apce
        - blur-kcf-no-slowing
        - blur-kcf-no-search
        - blur-kcf-damped
      sweep: {trackers: [blur-kcf, gate-0.6-0.3, gate-0.25-0.6, gate-0.6-0.6]}
    parameters:
      occluded_clip: Hidden
      hidden_frames: [24, 48]
      moments:
      - [clear, Hidden, 10]
      - [half hidden, Hidden, 21]
      - [occluded, Hidden, 26]

  player_tracking:
    benchmarks:
      paper:
        trackers:
        - player-aware
        - player-aware-no-additions
        - kcf
        - opencv-csrt
        - soccer
  local_tracker:
    benchmarks:
      readings:
        dataset: few_crossings
        trackers:
        - player-aware-quick-no-local
        - player-aware-strict
        - player-aware-upper

  general_tracking:
    benchmarks:
      field_beyond: {trackers: [general, sa-kcf]}
      starts: {trackers: [general, sa-kcf]}
      ablation:
        trackers:
        - general
        - general-no-salience
        - general-no-scale
        - general-no-outline
        - general-no-redetection
      ablation_beyond:
    timing:
      beyond:
    parameters:
      tuning_clips: []

  soccer_tracking:
    timing:
      soccer: {frames: 30, runs: 1}
