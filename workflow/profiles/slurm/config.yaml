# Sized for the full study; see docs/cluster.md. Use with --profile, so that ../default still applies.
executor: slurm
jobs: 200
cores: 8  # the most that one job may ask for
local-cores: 2  # downloads at a time; they run on the submitting host
latency-wait: 60
slurm-pass-command-as-script: true  # otherwise a second shell would expand `$` in a path

# For rules that are not listed. mem_mb is in MB and runtime in minutes.
default-resources: {mem_mb: 4000, runtime: 60}

# Locally a timing job reserves every core. Here it reserves a node, and needs only the cores that it uses.
set-threads:
  time_trackers: 1
  fpga_profile: 1
  time_team: 2
  follow_match: 2
  time_protocols: 1
  time_case: 8  # fine-tuning on a GPU decodes on all that it is given

# Whether a job gets a GPU depends on its tracker or model, so the rules take that from the study.
set-resources:
  render: {mem_mb: 4000, runtime: 60}
  track: {mem_mb: 4000, runtime: 240}
  score: {mem_mb: 4000, runtime: 30}
  score_many: {mem_mb: 4000, runtime: 30}
  choose: {mem_mb: 2000, runtime: 10}
  time_trackers: {mem_mb: 16000, runtime: 240, slurm_extra: "'--exclusive'"}
  notebook: {mem_mb: 8000, runtime: 60}
  summary: {mem_mb: 2000, runtime: 10}
  site: {mem_mb: 2000, runtime: 10}

  gate_trace: {mem_mb: 4000, runtime: 60}
  time_team: {mem_mb: 8000, runtime: 60, slurm_extra: "'--exclusive'"}
  follow_match: {mem_mb: 8000, runtime: 240, slurm_extra: "'--exclusive'"}
  train_detector: {mem_mb: 12000, runtime: 120}
  score_detector: {mem_mb: 4000, runtime: 30}

  fpga_simulate: {mem_mb: 4000, runtime: 240}
  fpga_synthesise: {mem_mb: 8000, runtime: 60}
  fpga_profile: {mem_mb: 8000, runtime: 60, slurm_extra: "'--exclusive'"}

  list_fouls: {mem_mb: 2000, runtime: 30}
  list_actions: {mem_mb: 2000, runtime: 30}
  cut_fouls: {mem_mb: 16000, runtime: 480}
  foul_frames: {mem_mb: 16000, runtime: 240}
  foul_features: {mem_mb: 32000, runtime: 240}
  train_fouls: {mem_mb: 48000, runtime: 720}
  submit_fouls: {mem_mb: 16000, runtime: 60}
  score_fouls: {mem_mb: 4000, runtime: 30}
  rescore_fouls: {mem_mb: 2000, runtime: 10}

  time_protocols: {mem_mb: 8000, runtime: 60, slurm_extra: "'--exclusive'"}
  time_case: {mem_mb: 32000, runtime: 120, slurm_extra: "'--exclusive'"}
