# The full study at the smallest size that its notebooks take. rehearse.py adds the addresses of its server.
extends: full

datasets:
  otb:
    description: Rendered sequences, fetched as OTB-2015 is.
    synthetic: true
    clips: &otb [Zoom, Hidden]
  beyond:
    description: A rendered sequence, in place of those from other benchmarks.
    layout: vot
    path: null
    clips: &beyond [Turn]
    make:
      function: touchline.synthetic.tracking:render_vot
      settings: {names: *beyond, frames: 30, seed: 0}
  soccer:
    description: A rendered clip, fetched as SoccerNet-Tracking is.
    synthetic: true
    clips: [TeamMates]
    last_frame: 101
  crossings:
    description: Short runs through crossings in the rendered clip.
    sample: {runs: 2, frames: 30}
  few_crossings:
    description: One short run through a crossing in the rendered clip.
    sample: {runs: 1, frames: 30}

trackers:
  player-aware-reference: {settings: {window: 96, stride: 8}}

fpga: {simulated_frames: 1, corner_cells: 8, timed_frames: 5}

fouls:
  games: {description: "A rendered match, fetched as SoccerNet-v2 is."}
  mvfoul: {description: "Rendered fouls, fetched as MVFoul is. Random weights stand in for Kinetics."}
  seeds: [0]
  settings: {frames: 8, width: 96, height: 64, epochs: 1}
  comparisons:
    ideas:
      centre-crop: {width: 64}
      frozen: {copies: 1, epochs: 2}

team: {frames: 5, clips: 1}

speed:
  trackers: {general: 4, soccer: 4, kcf: 4, sa: 4, sa-kcf: 4, blur-kcf: 4, fpga-kcf: 4, player-aware: 2,
             opencv-kcf: 4, opencv-csrt: 2, opencv-mosse: 4, opencv-medianflow: 4}
  cases:
    decoding: {size: 2, picture: [320, 180]}
    start_up: {size: 2, picture: [320, 180]}
    box_scores: {size: 2}
    foul_scores: {size: 30}
    cutting: {size: 1}
    classifier: {size: 1, settings: &timed {frames: 8, width: 96, height: 64, epochs: 1}}
    fine_tuning: {size: 1, settings: *timed}
    workflow: {size: 1}
  protocols: {clips: 1}

reports:
  scale_adaptation:
    parameters:
      paper_targets: *otb
      scale_clip: Zoom
      crowd_clip: Hidden
      strips: {Car4: null, Basketball: null, Zoom: [1, 30]}
  confidence_gating:
    parameters: {occluded_clip: Hidden, hidden_frames: [9, 18], moments: [[clear, Hidden, 3]]}
  general_tracking:
    parameters: {tuning_clips: []}
  player_tracking:
    timing:
      soccer: {frames: 3, runs: 1}
      crossings: {frames: 3, runs: 1}
  soccer_tracking:
    timing:
      soccer: {frames: 5, runs: 1}
