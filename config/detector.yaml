# How the weights in the package were trained. The target `detector` does it again.

detector:
  downloads: config/downloads/stills.yaml

  # ball          the one class that is no person
  # least_people  a still with fewer is only partly labelled, and is left out
  # share         how often the set is drawn from
  # held_out      how the names of the stills start that are scored, and never trained on
  stills:
    football-players-detection:
      ball: 0
      least_people: 0
      share: 0.5
      held_out: ['121364', a9f16c]  # both matches in one stadium
    deep-learning-soccer-tracker:
      ball: 0
      least_people: 0
      share: 0.42
      # Two of its four matches, the two at 640 x 360. A name does not tell the match.
      held_out:
      - 10_jpg.rf.849
      - 12_jpg.rf.7c7
      - 12_jpg.rf.a78
      - 13_jpg.rf.46f
      - 13_jpg.rf.9c3
      - 14_jpg.rf.801
      - 14_jpg.rf.a97
      - 15_jpg.rf.123
      - 15_jpg.rf.a5a
      - 16_jpg.rf.c57
      - 16_jpg.rf.f8b
      - 17_jpg.rf.7ea
      - 17_jpg.rf.9f2
      - 18_jpg.rf.c9c
      - 19_jpg.rf.526
      - 19_jpg.rf.c61
      - 1_jpg.rf.d5d
      - 20_jpg.rf.3c4
      - 20_jpg.rf.bcc
      - 21_jpg.rf.7b4
      - 21_jpg.rf.f44
      - 22_jpg.rf.2cc
      - 22_jpg.rf.dc3
      - 23_jpg.rf.47b
      - 24_jpg.rf.aeb
      - 25_jpg.rf.437
      - 26_jpg.rf.f74
      - 26_jpg.rf.f9e
      - 27_jpg.rf.619
      - 27_jpg.rf.740
      - 28_jpg.rf.610
      - 28_jpg.rf.9ea
      - 29_jpg.rf.720
      - 29_jpg.rf.be3
      - 2_jpg.rf.aef
      - 30_jpg.rf.4d8
      - 30_jpg.rf.d45
      - 31_jpg.rf.cc8
      - 33_jpg.rf.247
      - 34_jpg.rf.a4f
      - 35_jpg.rf.bf9
      - 35_jpg.rf.fe1
      - 39_jpg.rf.c83
      - 3_jpg.rf.8bc
      - 40_jpg.rf.15b
      - 40_jpg.rf.5e1
      - 41_jpg.rf.c64
      - 42_jpg.rf.c51
      - 43_jpg.rf.ad3
      - 44_jpg.rf.3ab
      - 45_jpg.rf.68f
      - 46_jpg.rf.cc0
      - 48_jpg.rf.a98
      - 4_jpg.rf.92f
      - 50_jpg.rf.6e8
      - 52_jpg.rf.46a
      - 54_jpg.rf.29a
      - 5_jpg.rf.ad2
      - 6_jpg.rf.435
      - 6_jpg.rf.4b4
      - 7_jpg.rf.0c9
      - 7_jpg.rf.a79
      - 8_jpg.rf.2bd
      - 8_jpg.rf.f66
      - 9_jpg.rf.4d7
    SoccerTrack-v2:
      ball: 1
      least_people: 22
      share: 0.08
      held_out: []  # It is one match.

  training:
    widths: [24, 32, 48, 64]  # channels at strides 4, 8, 16 and 32
    depths: [2, 2, 1]  # layers at the last three
    steps: 11000
    batch: 5  # new mosaics of 192 x 192 px; as many earlier ones join them
    filter_rate: 0.009  # Muon's, for the convolutions
    other_rate: 0.004  # Adam's, for the head and the normalisations
    weight_decay: 0.02
    seed: 0
