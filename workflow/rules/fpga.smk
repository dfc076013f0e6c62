from touchline.datasets.layouts import reader

if "fpga" in STUDY.config:
    FPGA = STUDY.config["fpga"]
    FPGA_CORE = {key: FPGA[key] for key in ("cells", "bits")}
    FPGA_FOOTAGE = {key: STUDY.datasets[FPGA["dataset"]][key] for key in ("layout", "path")}
    FPGA_CLIPS = STUDY.clips(FPGA["dataset"])

    rule fpga_simulate:
        input:
            STUDY.dataset_files(FPGA["dataset"]),
        output:
            checks=f"{DERIVED}/fpga/simulation_step{{step,[12]}}.json",
        params:
            job=lambda w: describe(
                "touchline.fpga.verify.simulation:simulate",
                code=[reader(FPGA_FOOTAGE["layout"])],
                data=[Path(FPGA_FOOTAGE["path"], FPGA_CLIPS[0]), "src/touchline/fpga/verify/harness.cpp"],
                dataset=FPGA_FOOTAGE,
                clip=FPGA_CLIPS[0],
                frames=FPGA["simulated_frames"],
                step=int(w.step),
                corner_cells=FPGA["corner_cells"],
                simulator=FPGA["simulator"],
                **FPGA_CORE,
            ),
            files=files,
        log:
            f"{LOGS}/fpga_simulate/step{{step}}.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule fpga_synthesise:
        output:
            verilog=expand(f"{DERIVED}/fpga/kcf_step{{step}}.v", step=(1, 2)),
            usage=f"{DERIVED}/fpga/synthesis.json",
        params:
            job=lambda w: describe("touchline.fpga.verify.synthesis:build", **FPGA_CORE),
            files=files,
        log:
            f"{LOGS}/fpga_synthesise.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    rule fpga_profile:
        input:
            STUDY.dataset_files(FPGA["dataset"]),
        output:
            timings=f"{RESULTS}/timings/fpga_timing/stages.json",
        params:
            job=lambda w: describe(
                "touchline.study.speed.fpga_profile:profile",
                code=[reader(FPGA_FOOTAGE["layout"])],
                data=[Path(FPGA_FOOTAGE["path"], clip) for clip in FPGA_CLIPS],
                dataset=FPGA_FOOTAGE | {"clips": FPGA_CLIPS},
                frames=FPGA["timed_frames"],
                **FPGA_CORE,
            ),
            files=files,
        threads: ALL_CORES  # so that nothing else runs meanwhile
        log:
            f"{LOGS}/fpga_profile.log",
        conda:
            ENVIRONMENT
        shell:
            CALL

    STUDY.report_inputs["fpga_timing"] = {
        "simulations": expand(rules.fpga_simulate.output.checks, step=(1, 2)),
        "synthesis": str(rules.fpga_synthesise.output.usage),
        "stages": str(rules.fpga_profile.output.timings),
    }
