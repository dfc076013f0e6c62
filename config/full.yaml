# The papers' scale. Data is fetched; to use a folder that you have, give that dataset a `path`.

downloads: config/downloads/subset.yaml  # for `beyond`

datasets:
  otb:
    layout: otb
    description: The 100 targets of OTB-2015 (Wu, Lim and Yang).
    make: {function: touchline.datasets.fetch:fetch_otb}
    clips: [Basketball, Biker, Bird1, Bird2, BlurBody, BlurCar1, BlurCar2, 
        BlurCar3, BlurCar4, BlurFace, BlurOwl, Board, Bolt, Bolt2, Box, Boy, 
        Car1, Car2, Car24, Car4, CarDark, CarScale, ClifBar, Coke, Couple, 
        Coupon, Crossing, Crowds, Dancer, Dancer2, David, David2, David3, Deer, 
        Diving, Dog, Dog1, Doll, DragonBaby, Dudek, FaceOcc1, FaceOcc2, Fish, 
        FleetFace, Football, Football1, Freeman1, Freeman3, Freeman4, Girl, 
        Girl2, Gym, Human2, Human3, Human4, Human5, Human6, Human7, Human8, 
        Human9, Ironman, Jogging, Jump, Jumping, KiteSurf, Lemming, Liquor, Man, 
        Matrix, Mhyang, MotorRolling, MountainBike, Panda, RedTeam, Rubik, 
        Shaking, Singer1, Singer2, Skater, Skater2, Skating1, Skating2, Skiing, 
        Soccer, Subway, Surfer, Suv, Sylvester, Tiger1, Tiger2, Toy, Trans, 
        Trellis, Twinnings, Vase, Walking, Walking2, Woman]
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
    description: The 49 test clips of SoccerNet-Tracking (Cioppa et al.).
    make:
      function: touchline.datasets.fetch:fetch_soccernet_tracking
      settings: {splits: [test]}
    last_frame: 740  # The labels slide off the players in a clip's last ten frames.
    clips: [SNMOT-116, SNMOT-117, SNMOT-118, SNMOT-119, SNMOT-120, SNMOT-121, 
        SNMOT-122, SNMOT-123, SNMOT-124, SNMOT-125, SNMOT-126, SNMOT-127, 
        SNMOT-128, SNMOT-129, SNMOT-130, SNMOT-131, SNMOT-132, SNMOT-133, 
        SNMOT-134, SNMOT-135, SNMOT-136, SNMOT-137, SNMOT-138, SNMOT-139, 
        SNMOT-140, SNMOT-141, SNMOT-142, SNMOT-143, SNMOT-144, SNMOT-145, 
        SNMOT-146, SNMOT-147, SNMOT-148, SNMOT-149, SNMOT-150, SNMOT-187, 
        SNMOT-188, SNMOT-189, SNMOT-190, SNMOT-191, SNMOT-192, SNMOT-193, 
        SNMOT-194, SNMOT-195, SNMOT-196, SNMOT-197, SNMOT-198, SNMOT-199, 
        SNMOT-200]
  crossings:
    same_as: soccer
    description: >-
      Up to ten runs of 75 frames through crossings in each test clip of
      SoccerNet-Tracking.
    sample: {runs: 10, frames: 75}
  few_crossings:
    same_as: soccer
    description: >-
      Up to five runs of 75 frames through crossings in each test clip of
      SoccerNet-Tracking.
    sample: {runs: 5, frames: 75}

# These need files that this study does not fetch; config/subset.yaml shows how to name them.
leave_out:
- opencv-nanotrack
- opencv-vittrack
- published-kcf
- published-samf
- published-staple
- published-ccot
- published-siamrpn

fpga:
  simulated_frames: 10
  corner_cells: 32

fouls:
  games:
    description: The matches of SoccerNet-v2 (Deliège et al.).
    fetch: {games: []}
    resolution: 224p
    cut: false  # The videos are gated, and 210 GB; see docs/fouls.md.
  mvfoul:
    description: SoccerNet-MVFoul (Held et al.).
    fetch: {resolution: 224p}
  seeds: [0, 1, 2]
  threads: 8
  gpu: true
  settings:
    encoder: mvit_v2_s
    fine_tune: true
    epochs: 10
    batch: 4
    drawn_views: 2
    learning_rate: 0.0003
  comparisons:
    encoders:
      mvit-mean: {pooling: mean}
      mvit-attention: {pooling: attention}
      r2plus1d-mean: {encoder: r2plus1d_18, pooling: mean}
      r2plus1d-max: {encoder: r2plus1d_18, pooling: max}
      r2plus1d-attention: {encoder: r2plus1d_18, pooling: attention}
      resnet-mean:
        encoder: timm/resnet50.a1_in1k
        over_time: mean
        pooling: mean
      resnet-max:
        encoder: timm/resnet50.a1_in1k
        over_time: mean
        pooling: max
      resnet-attention:
        encoder: timm/resnet50.a1_in1k
        over_time: mean
        pooling: attention
      xclip-mean:
        encoder: microsoft/xclip-base-patch32
        encoder_learning_rate: 0.00001
        pooling: mean
      xclip-max:
        encoder: microsoft/xclip-base-patch32
        encoder_learning_rate: 0.00001
        pooling: max
      xclip-attention:
        encoder: microsoft/xclip-base-patch32
        encoder_learning_rate: 0.00001
        pooling: attention
    views: {live-only: {views: live}, replays-only: {views: replays}}
    frame_rate:
      stride-1: {stride: 1}
      stride-2: {stride: 2}
      stride-3: {stride: 3}
    tasks: {type-only: {task: type}, sanction-only: {task: sanction}}
    ideas:
      view-embedding: {view_embedding: true}
      centre-crop: {full_width: false, width: 224}
      frozen: {fine_tune: false, copies: 4, epochs: 30, batch: 32}
    control: {shuffled-labels: {shuffle_labels: true}}

speed:
  cases:
    decoding: {size: 250}
    cutting: {size: 25}
    classifier:
      size: 16
      settings: &timed_network
        encoder: mvit_v2_s
        frames: 16
        stride: 1.5
        width: 384
        height: 224
        epochs: 3
    fine_tuning:
      size: 16
      settings: *timed_network
    workflow: {size: 10}

reports:
  scale_adaptation:
    benchmarks:
      resets: {dataset: otb}
