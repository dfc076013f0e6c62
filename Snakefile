from snakemake.utils import min_version

min_version("9.0")


include: "workflow/rules/common.smk"
include: "workflow/rules/tracking.smk"
include: "workflow/rules/soccer.smk"
include: "workflow/rules/blur.smk"
include: "workflow/rules/fpga.smk"
include: "workflow/rules/fouls.smk"
include: "workflow/rules/speed.smk"
include: "workflow/rules/reports.smk"


report: "workflow/report.rst"


rule all:
    default_target: True
    input:
        rules.site.output,
