# Rendered footage: runs anywhere in minutes, and confirms nothing about real footage.
synthetic: true

datasets:
  otb:
    layout: otb
    synthetic: true
    description: Four rendered sequences in OTB's layout.
    clips: &otb [Zoom, Pan, Crossing, Hidden]
    make: {function: "touchline.synthetic.tracking:render_otb", settings: {names: *otb, frames: 80, seed: 0}}
  vot:
    layout: vot
    synthetic: true
    description: One rendered sequence in VOT's layout.
    clips: &vot [Turn]
    make: {function: "touchline.synthetic.tracking:render_vot", settings: {names: *vot, frames: 80, seed: 0}}
  soccer:
    layout: mot
    synthetic: true
    description: Two rendered clips in SoccerNet-Tracking's layout.
    clips: &soccer [TeamMates, Opponents]
    make: {function: "touchline.synthetic.tracking:render_mot", settings: {names: *soccer, frames: 110, seed: 0}}
  crossings:
    layout: mot
    synthetic: true
    description: Short runs through crossings in the rendered clips.
    path: data/demo/soccer
    clips: *soccer
    sample: {runs: 2, frames: 40}

# These need files that the demo does not download.
leave_out: [opencv-nanotrack, opencv-vittrack, published-kcf, published-samf, published-staple, published-ccot, published-siamrpn]

reports:
  scale_adaptation:
    parameters:
      paper_targets: *otb
      scale_clip: Zoom
      crowd_clip: Crossing
      strips: {Car4: null, Basketball: null, Zoom: [10, 45, 80], Crossing: [10, 45, 80]}
