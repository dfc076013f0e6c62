from touchline.study.plan.fpga import SIMULATION
from touchline.study.plan.identity import code
from touchline.study.plan.tracking import clips_code, clips_files


rule fpga_simulate:
    """A core's RTL against its model, word for word."""
    input:
        STARTED,
        footage=lambda w: study(w).tracking.footage(study(w).fpga.config["dataset"]),
    output:
        checks="{results}/derived/fpga/simulation_step{step,[12]}.json",
    params:
        dataset=lambda w: study(w).fpga.clips(1),
        settings=lambda w: study(w).fpga.settings(*SIMULATION),
        code=lambda w: clips_code("fpga:simulate", study(w).fpga.clips(1)),
        data=lambda w: STUDY.digest(*clips_files(study(w).fpga.clips(1))),
    log:
        "{results}/logs/fpga_simulate/step{step}.log",
    benchmark:
        "{results}/logs/fpga_simulate/step{step}.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs fpga:simulate --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --frames {params.settings[simulated_frames]} --step {wildcards.step}"
        " --cells {params.settings[cells]} --bits {params.settings[bits]}"
        " --corner_cells {params.settings[corner_cells]} --simulator {params.settings[simulator]}"
        " --checks {output.checks:q}"


rule fpga_synthesise:
    """Both cores as Verilog, and what they take of the chip."""
    input:
        STARTED,
    output:
        verilog=expand("{{results}}/derived/fpga/kcf_step{step}.v", step=(1, 2)),
        usage="{results}/derived/fpga/synthesis.json",
    params:
        settings=lambda w: study(w).fpga.settings(),
        code=lambda w: code("fpga:synthesise", "yowasp_yosys/"),
    log:
        "{results}/logs/fpga_synthesise.log",
    benchmark:
        "{results}/logs/fpga_synthesise.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs fpga:synthesise --log {log:q} --record {output:q}"
        " --cells {params.settings[cells]} --bits {params.settings[bits]} --verilog {output.verilog:q}"
        " --usage {output.usage:q}"


rule fpga_profile:
    """The time that each stage of a frame takes on this CPU."""
    input:
        STARTED,
        footage=lambda w: study(w).tracking.footage(study(w).fpga.config["dataset"]),
    output:
        timings="{results}/timings/fpga_timing/stages.json",
    params:
        dataset=lambda w: study(w).fpga.clips(),
        settings=lambda w: study(w).fpga.settings("timed_frames"),
        code=lambda w: clips_code("fpga:profile", study(w).fpga.clips()),
        data=lambda w: STUDY.digest(*clips_files(study(w).fpga.clips())),
    threads: ALL_CORES
    log:
        "{results}/logs/fpga_profile.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs fpga:profile --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --frames {params.settings[timed_frames]}"
        " --cells {params.settings[cells]} --bits {params.settings[bits]} --timings {output.timings:q}"
