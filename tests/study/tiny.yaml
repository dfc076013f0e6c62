# Every report of the demo, on as little data as its notebook can take.
extends: demo

datasets:
  otb:
    clips: &otb [Zoom, Hidden]
    make: {settings: {names: *otb, frames: 30}}
  vot: {make: {settings: {frames: 20}}}
  soccer:
    clips: &soccer [TeamMates]
    make: {settings: {names: *soccer, frames: 101}}
  crossings: {sample: {runs: 2, frames: 30}}
  few_crossings: {sample: {runs: 2, frames: 30}}

trackers:
  player-aware-reference: {settings: {window: 96, stride: 8}}
  fpga-kcf: {settings: {cells: 8}}

leave_out: [general-net, nanotrack,
            opencv-nanotrack, opencv-vittrack, opencv-mosse, opencv-medianflow, player-aware-colour, player-aware-deep,
            published-kcf, published-samf, published-staple, published-ccot, published-siamrpn, fpga-kcf-12bit,
            fpga-kcf-10bit, fpga-kcf-6bit, blur-strong, blur-no-halving, blur-fixed-3, blur-kcf-no-psr, blur-kcf-no-apce,
            blur-kcf-no-slowing, general-no-scale, general-no-outline, general-no-redetection, soccer-no-motion,
            soccer-no-kit, soccer-no-silhouette, soccer-no-background, soccer-no-recovery]

fpga: {cells: 8, corner_cells: 4, simulated_frames: 1, timed_frames: 5}

fouls:
  mvfoul: {render: {actions: {train: 8, valid: 4, test: 8, challenge: 1}, size: [100, 56]}}
  seeds: [0, 1]
  settings: {frames: 2, width: 64, height: 32, epochs: 1, hidden: 8}
  comparisons: {views: null, frame_rate: null, tasks: null, ideas: null, control: null,
                encoders: {change-attention: null, still-mean: null, still-max: null, still-attention: null}}

team: {frames: 5, clips: 1}

speed:
  trackers: {kcf: 4, general: null, soccer: null, sa: null, sa-kcf: null, blur-kcf: null, fpga-kcf: null,
             player-aware: null, opencv-csrt: null, opencv-kcf: 4}
  programs: [kcf]
  cases: {decoding: {size: 2, picture: [160, 90]}, start_up: null, box_scores: null, foul_scores: null, cutting: null,
          classifier: null, fine_tuning: null, workflow: null}
  protocols: {clips: 1}

reports:
  scale_adaptation:
    parameters: {paper_targets: *otb, crowd_clip: Hidden, strips: {Zoom: [1, 30], Crossing: null}}
  confidence_gating:
    parameters: {hidden_frames: [9, 18], moments: [[clear, Hidden, 3]]}
  player_tracking:
    benchmarks:
      field: {dataset: crossings, trackers: [player-aware, sa-kcf, opencv-csrt]}
      resets: {trackers: [kcf, sa-kcf]}
      paper: {trackers: [player-aware, player-aware-no-additions, kcf, general]}
    timing:
      soccer: null
      crossings: {frames: 3, runs: 1, trackers: [player-aware, sa-kcf, opencv-csrt]}
      few_crossings: {frames: 3, runs: 1}
  soccer_tracking:
    benchmarks:
      single: {trackers: [soccer, general, opencv-csrt]}
    timing:
      soccer: {frames: 5, trackers: [soccer, general, opencv-csrt]}
  comparison:
    benchmarks:
      main: {dataset: otb, trackers: [kcf, sa]}
