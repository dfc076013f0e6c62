import os
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")


configfile: "config/choice.yaml"


report: "workflow/report.rst"


# The plan and the jobs use this checkout's source and this interpreter, whatever is installed.
sys.path[:0] = [os.path.abspath("src"), os.getcwd()]
os.environ.update(
    PYTHONPATH=os.pathsep.join([*sys.path[:2], os.getenv("PYTHONPATH", "")]),
    PATH=os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()]),
)

from touchline.study import guard, preflight
from touchline.study.plan.study import open_study
from touchline.study.plan.targets import data_check

with guard.refusing():  # A cluster job's study was checked at submission.
    STUDY = open_study(config, workflow.overwrite_configfiles, check=workflow.is_main_process)
DATA_IS_THERE = data_check(STUDY, workflow)
STARTED = [DATA_IS_THERE, guard.start_mark(renew=workflow.is_main_process)]
ALL_CORES = 10_000  # Snakemake caps it at --cores, so a job that asks for these runs alone.

# With overrides, `study(wildcards)` is the standard study or the changed one, as the output's folder says.
study = STUDY.of


include: "workflow/rules/common.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/tracking.smk"
include: "workflow/rules/scoring.smk"
include: "workflow/rules/grids.smk"
include: "workflow/rules/many_targets.smk"
include: "workflow/rules/detector.smk"
include: "workflow/rules/match.smk"
include: "workflow/rules/timing.smk"
include: "workflow/rules/blur.smk"
include: "workflow/rules/fpga.smk"
include: "workflow/rules/foul_clips.smk"
include: "workflow/rules/foul_training.smk"
include: "workflow/rules/foul_scoring.smk"
include: "workflow/rules/speed.smk"
include: "workflow/rules/reports.smk"


rule all:
    default_target: True
    input:
        rules.site.output,
        rules.summary.output,
        STUDY.reports.everything(*STUDY.reports.config),
        lambda w: [file for name in STUDY.reports.config for file in STUDY.reports.chosen(name, once_made)],
