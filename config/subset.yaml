# Real sequences. They are fetched, unless a folder is given as DATA; docs/datasets.md describes both.

downloads: config/downloads/subset.yaml

# The committed results come from copies of the soccer clips that were re-encoded as H.264.
compare: {within_intervals: [soccer, crossings, few_crossings]}

datasets:
  otb:
    name: OTB
    layout: otb
    path: '{data}/otb/sequences'
    description: 16 targets in 15 videos of OTB (Wu, Lim and Yang).
    clips:
    - Basketball
    - Bolt2
    - Car4
    - CarScale
    - Couple
    - Crossing
    - David
    - Deer
    - Football1
    - Freeman1
    - Girl
    - Human9
    - Jogging
    - MotorRolling
    - Skiing
  vot:
    layout: vot
    path: '{data}/vot'
    description: The sequence bag of VOT (Kristan et al.).
    clips: [bag]
  beyond:
    name: Drones and VOT
    layout: plain
    path: '{data}/beyond'
    description: >-
      19 sequences of UAV123 at 10 frames/s (Mueller et al.), DTB70 (Li and
      Yeung), UAVDT (Du et al.) and VOT (Kristan et al.).
    clips:
    - VOT-ball
    - VOT-bicycle
    - UAV123-person12
    - UAV123-truck4
    - UAV123-building4
    - UAV123-boat1
    - UAV123-wakeboard10
    - UAV123-wakeboard7
    - UAV123-bike1
    - UAV123-group2
    - UAV123-person11
    - UAV123-person9
    - DTB70-BMX3
    - DTB70-Gull1
    - DTB70-Animal3
    - UAVDT-S1606
    - UAVDT-S0601
    - UAVDT-S1001
  soccer:
    layout: mot
    path: '{data}/soccernet-tracking'
    description: >-
      Two clips of SoccerNet-Tracking (Cioppa et al.), re-encoded as H.264
      for the committed results.
    clips: [SNMOT-060, SNMOT-116]
    last_frame: {SNMOT-060: 500, SNMOT-116: 370}
  crossings:
    same_as: soccer
    description: >-
      A fixed sample of 20 runs of 75 frames through crossings in two
      SoccerNet-Tracking clips, re-encoded for the committed results.
    sample: {runs: 10, frames: 75}
  few_crossings:
    same_as: soccer
    description: >-
      Ten runs of 60 frames through crossings in two SoccerNet-Tracking
      clips, re-encoded for the committed results.
    sample: {runs: 5, frames: 60}

trackers:
  general-net: {settings: {weights: '{data}/peers'}}
  nanotrack: {settings: {weights: '{data}/peers'}}
  opencv-nanotrack: {settings: {weights: '{data}/peers'}}
  opencv-vittrack: {settings: {weights: '{data}/peers'}}
  published-kcf:
    name: KCF (published)
    results: '{data}/otb/published/KCF'
  published-samf:
    name: SAMF (published)
    results: '{data}/otb/published/SAMF'
  published-staple:
    name: Staple (published)
    results: '{data}/otb/published/Staple'
  published-ccot:
    name: C-COT (published)
    results: '{data}/otb/published/CCOT'
  published-siamrpn:
    name: SiamRPN++ (published)
    results: '{data}/otb/published/SiamRPN++'

fouls:
  games:
    description: >-
      The labels of six SoccerNet-v2 matches (Deliège et al.), without
      video.
    path: '{data}/soccernet-v2'
    cut: false
  mvfoul:
    description: >-
      MVFoul's five sample actions and the labels of its 251 scored test
      actions (Held et al.), and three prediction files from
      alexVassi123/vars.
    path: '{data}/mvfoul/sample'
    one_split: true
  seeds: [0]
  settings:
    encoder: timm/resnet18.a1_in1k
    fine_tune: true
    frames: 4
    stride: 6
    width: 112
    height: 64
    epochs: 15
    augment: false
    learning_rate: 0.003
  scoring:
    truth: '{data}/mvfoul/scoring/truth.json'
    official: '{data}/mvfoul/scoring/expected.json'
    predictions:
    - '{data}/mvfoul/scoring/predictions_a.json'
    - '{data}/mvfoul/scoring/predictions_b.json'
    - '{data}/mvfoul/scoring/predictions_c.json'

reports:
  soccer_tracking:
    parameters:
      tuned_clips: [SNMOT-060, SNMOT-116]
