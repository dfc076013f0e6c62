# The notebooks' ablation parameters, each with the config keys that it sets. A name means the same in every notebook.

parameters:
  # scale_adaptation
  scales: [trackers.sa-kcf.settings.scales]
  scale_weight: [trackers.sa-kcf.settings.scale_weight]

  # blur_thresholds
  linkage: [blur.linkage]
  clusters: [blur.clusters]
  group: [blur.group]
  small_shrink: [trackers.blur-kcf.settings.small_shrink]
  medium_shrink: [trackers.blur-kcf.settings.medium_shrink]
  large_shrink: [trackers.blur-kcf.settings.large_shrink]

  # confidence_gating
  psr_delta: [trackers.blur-kcf.settings.psr_delta]
  apce_delta: [trackers.blur-kcf.settings.apce_delta]

  # fpga_timing
  clock_mhz: [fpga.assumed.clock_mhz]
  transfer_us: [fpga.assumed.transfer_us]
  board_slowdown: [fpga.assumed.board_slowdown]
  bits: [fpga.bits, trackers.fpga-kcf.settings.bits]

  # local_tracker and player_tracking
  stable_iou: [trackers.player-aware-no-additions.settings.stable_iou]
  local_tracker: [trackers.player-aware-no-additions.settings.local_tracker]
  distractor_weight:
  - trackers.player-aware-no-additions.settings.distractor_weight
  select_channels:
  - trackers.player-aware-no-additions.settings.select_channels

  # foul_clips
  cut_replays: [fouls.games.replays]

  # foul_recognition
  pooling: [fouls.settings.pooling]
  views: [fouls.settings.views]

  # general_tracking
  general_window: [trackers.general.settings.window]
  general_learning_rate: [trackers.general.settings.learning_rate]

  # soccer_tracking
  silhouette: [trackers.soccer.settings.silhouette]
  recovery: [trackers.soccer.settings.recovery]

  # soccer_tracking and speed
  team_frames: [team.frames]
  team_threads: [team.threads]

  # speed
  protocol_tracker: [speed.protocols.tracker]
  protocol_clips: [speed.protocols.clips]
