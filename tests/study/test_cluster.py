"""The rules as text, and the SLURM profile against them. tests/cluster/run-slurm.sh tries it on a real SLURM."""

import re

import pytest
import yaml
from conftest import ROOT
from hypothesis import example, given
from hypothesis import strategies as st

from touchline.study.names import own_name, path_name

PROFILE = yaml.safe_load((ROOT / "workflow/profiles/slurm/config.yaml").read_text())
DEFAULT = yaml.safe_load((ROOT / "workflow/profiles/default/config.yaml").read_text())
SOURCE = "\n".join(path.read_text() for path in sorted(ROOT.glob("workflow/rules/*.smk")))
RULE = r"^( *)(?:rule|checkpoint|use rule (\w+) as) (\w+)(?: with)?:\n((?:\1 +.*\n)+)"
BODIES = {}
for _, parent, name, body in re.findall(RULE, SOURCE, re.M):
    BODIES[name] = BODIES.get(parent, "") + body
COMMANDS = {name for name, body in BODIES.items() if "shell:" in body}
LOCAL = {name for name, body in BODIES.items() if "localrule: True" in body}
TIMING = {name for name, body in BODIES.items() if "ALL_CORES" in body}


def test_every_command_is_given_memory_and_time_or_stays_on_the_submitting_host():
    assert len(COMMANDS) >= SOURCE.count("shell:") > 0
    assert PROFILE["set-resources"].keys() == COMMANDS - LOCAL
    for resources in PROFILE["set-resources"].values():
        assert resources["mem_mb"] > 0 and resources["runtime"] > 0


def test_downloads_stay_on_the_submitting_host():
    assert {"fetch", "fetch_stills"} == LOCAL


def test_timing_jobs_reserve_a_node_and_not_every_core():
    resources = PROFILE["set-resources"]
    exclusive = {name for name in resources if "--exclusive" in resources[name].get("slurm_extra", "")}
    assert exclusive == TIMING == PROFILE["set-threads"].keys() != set()


def test_the_default_profile_overrides_nothing():
    assert not PROFILE.keys() & DEFAULT.keys()


@pytest.mark.parametrize("name", sorted(COMMANDS))
def test_a_rule_s_code_digest_is_of_the_function_that_it_runs(name):
    (job,) = re.findall(r"touchline.study.jobs (\w+:\w+) --log {log:q} --record {output:q}", BODIES[name])
    assert name in LOCAL or (re.search(rf'code=.*\("{job}"', BODIES[name]) and "STARTED," in BODIES[name])
    assert (ROOT / "workflow/rules" / f"{job.partition(':')[0]}.smk").read_text().count(job)


@given(st.text(st.characters(codec="utf-8")))
@example("a+b %2B/é $HOME")
def test_any_clip_name_survives_a_path_that_shells_and_slurm_leave_alone(name):
    assert own_name(path_name(name)) == name
    assert re.fullmatch(r"[\w.~+-]*", path_name(name), re.ASCII)
