"""With stand-ins for the cards, their driver and the platform."""

import os
import platform
import runpy
import threading

import pytest
import torch
from conftest import ROOT
from torchvision.models import get_model_weights

from touchline.core import gpu
from touchline.core.errors import InputError
from touchline.core.networks import KINETICS
from touchline.fouls.model.device import Device
from touchline.fouls.settings import Settings
from touchline.study import cards


@pytest.fixture(autouse=True)
def two_cards(monkeypatch):
    answers = {"uuid": ["GPU-a", "GPU-b"], "driver_version": ["535.54"] * 2}
    monkeypatch.setattr(gpu, "_query", answers.get)
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    gpu.has_cuda.cache_clear(), gpu.cuda_problem.cache_clear()
    yield
    gpu.has_cuda.cache_clear(), gpu.cuda_problem.cache_clear()


def old_card(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nmore")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "V100")
    monkeypatch.setattr(torch, "ones", no_kernel)


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        (lambda _: None, "CUDA 13.0 does not start on the driver 535.54; update that"),
        (old_card, r"V100 \(CUDA error: no kernel image is available\); install a build"),
        (lambda patch: patch.setattr(torch.version, "cuda", None), "built without"),
    ],
)
def test_a_card_that_cannot_be_used_is_refused_or_named(monkeypatch, capsys, fault, remedy):
    fault(monkeypatch)
    assert gpu.choose_device() == "cpu" and "running on the CPU, since" in capsys.readouterr().err
    os.environ[gpu.DEVICE] = "gpu"
    with pytest.raises(InputError, match=remedy):
        Device.choose(Settings())


def test_apples_gpu_is_used_on_request_and_fed_from_one_thread(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert not Device.choose(Settings()).is_gpu
    os.environ[gpu.DEVICE] = "gpu"
    device = Device.choose(Settings())
    assert (device.where.type, device.bfloat16, device.compiles, device.loaders) == ("mps", False, False, 0)


def test_each_job_has_a_card_to_itself_or_waits(tmp_path, monkeypatch):
    monkeypatch.setattr(cards, "LOCKS", tmp_path)
    monkeypatch.setattr(cards, "POLL", 0.01)
    taken = []

    def job():
        os.environ.pop("CUDA_VISIBLE_DEVICES")  # as in a process of its own
        with cards.own_card():
            taken.append(os.environ["CUDA_VISIBLE_DEVICES"])

    with cards.own_card():
        assert os.environ.pop("CUDA_VISIBLE_DEVICES") == "0" and os.environ[gpu.DEVICE] == "gpu"
        with cards.own_card():
            assert os.environ["CUDA_VISIBLE_DEVICES"] == "1"
            (third := threading.Thread(target=job)).start()
            third.join(0.2)
            assert not taken
        third.join()
    assert taken == ["1"]
    assert gpu.cards() == {"1": "GPU-b"}


def test_the_addresses_of_the_weights_are_torchvisions():
    assert {name: get_model_weights(name).KINETICS400_V1.url for name in KINETICS} == KINETICS


@pytest.mark.parametrize(
    ("system", "machine", "version", "remedy"),
    [
        ("Darwin", "arm64", "14.0", None),
        ("Darwin", "arm64", "13.6.1", "macOS 14"),
        ("Darwin", "x86_64", "15.1", "Apple silicon"),
        ("Linux", "aarch64", "2.36", None),
        ("Linux", "x86_64", "2.17", "glibc 2.28"),
    ],
)
def test_make_stops_where_torch_has_no_wheel(monkeypatch, system, machine, version, remedy):
    problem = runpy.run_path(ROOT / "envs/check_platform.py")["problem"]
    answers = {"system": system, "machine": machine, "mac_ver": (version,), "libc_ver": ("glibc", version)}
    for name, answer in answers.items():
        monkeypatch.setattr(platform, name, lambda answer=answer: answer)
    assert remedy in problem() if remedy else problem() is None
