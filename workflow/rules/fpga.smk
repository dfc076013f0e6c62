from touchline.study.plan.identity import code
from touchline.study.plan.tracking import clips_code, clips_data


rule fpga_simulate:
    """A core's RTL against its model, word for word."""
    input:
        STARTED,
        footage=lambda w: study(w).tracking.footage(study(w).fpga.config["dataset"]),
    output:
        checks="{results}/derived/fpga/simulation_step{step,[12]}.json",
    params:
        dataset=lambda w: study(w).fpga.clips(1),
        frames=lambda w: study(w).fpga.config["simulated_frames"],
        cells=lambda w: study(w).fpga.config["cells"],
        bits=lambda w: study(w).fpga.config["bits"],
        corner_cells=lambda w: study(w).fpga.config["corner_cells"],
        simulator=lambda w: study(w).fpga.config["simulator"],
        code=lambda w: clips_code("fpga:simulate", study(w).fpga.clips(1)),
        data=lambda w: clips_data(study(w).fpga.clips(1)),
    log:
        "{results}/logs/fpga_simulate/step{step}.log",
    benchmark:
        "{results}/logs/fpga_simulate/step{step}.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs fpga:simulate --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --frames {params.frames} --step {wildcards.step} --cells {params.cells}"
        " --bits {params.bits} --corner_cells {params.corner_cells} --simulator {params.simulator}"
        " --checks {output.checks:q}"


rule fpga_synthesise:
    """Both cores as Verilog, and what they take of the chip."""
    input:
        STARTED,
    output:
        verilog=expand("{{results}}/derived/fpga/kcf_step{step}.v", step=(1, 2)),
        usage="{results}/derived/fpga/synthesis.json",
    params:
        cells=lambda w: study(w).fpga.config["cells"],
        bits=lambda w: study(w).fpga.config["bits"],
        code=lambda w: code("fpga:synthesise", "yowasp_yosys/"),
    log:
        "{results}/logs/fpga_synthesise.log",
    benchmark:
        "{results}/logs/fpga_synthesise.tsv"
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs fpga:synthesise --log {log:q} --record {output:q}"
        " --cells {params.cells} --bits {params.bits} --verilog {output.verilog:q} --usage {output.usage:q}"


rule fpga_profile:
    """The time that each stage of a frame takes on this CPU."""
    input:
        STARTED,
        footage=lambda w: study(w).tracking.footage(study(w).fpga.config["dataset"]),
    output:
        timings="{results}/timings/fpga_timing/stages.json",
    params:
        dataset=lambda w: study(w).fpga.clips(),
        frames=lambda w: study(w).fpga.config["timed_frames"],
        cells=lambda w: study(w).fpga.config["cells"],
        bits=lambda w: study(w).fpga.config["bits"],
        code=lambda w: clips_code("fpga:profile", study(w).fpga.clips()),
        data=lambda w: clips_data(study(w).fpga.clips()),
    threads: ALL_CORES
    log:
        "{results}/logs/fpga_profile.log",
    conda:
        "../../envs/environment.yaml"
    shell:
        "python -m touchline.study.jobs fpga:profile --log {log:q} --record {output:q}"
        " --dataset {params.dataset:q} --frames {params.frames} --cells {params.cells} --bits {params.bits}"
        " --timings {output.timings:q}"
