"""Where and in what precision the networks run."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec

import torch

from touchline.core.gpu import choose_device
from touchline.fouls.settings import Settings

TRITON_CAPABILITY = (7, 0)  # the oldest GPUs that torch.compile serves
LOADERS = 3
_GPU_TURN = threading.Lock()


@dataclass(frozen=True)
class Device:
    where: torch.device
    bfloat16: bool

    @classmethod
    def choose(cls, settings: Settings) -> "Device":
        """Unless told otherwise, only an NVIDIA card uses bfloat16, whatever the others support."""
        kind = choose_device()
        fast = kind == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        return cls(
            torch.device(kind), fast if settings.precision == "auto" else settings.precision == "bfloat16"
        )

    @property
    def is_gpu(self) -> bool:
        return self.where.type in ("cuda", "mps")

    @property
    def is_cuda(self) -> bool:
        return self.where.type == "cuda"

    @property
    def compiles(self) -> bool:
        """Whether this is a GPU with what torch.compile needs: Triton, and a C compiler for its launchers."""
        if not self.is_cuda or torch.cuda.get_device_capability() < TRITON_CAPABILITY:
            return False
        return bool(find_spec("triton") and (os.getenv("CC") or shutil.which("gcc") or shutil.which("clang")))

    @property
    def loaders(self) -> int:
        """Threads that prepare batches ahead. Apple's GPU is not safe to feed from a second thread."""
        return 0 if self.where.type == "mps" else LOADERS

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.where.type, torch.bfloat16, enabled=self.bfloat16)

    @contextmanager
    def inference(self) -> Iterator[None]:
        """For one of several workers: they share a CPU a thread each, and a GPU's memory in turn."""
        torch.set_num_threads(1)  # OpenMP keeps this count per thread
        with _GPU_TURN if self.is_gpu else nullcontext(), torch.no_grad(), self.autocast():
            yield

    def send(self, tensor: torch.Tensor) -> torch.Tensor:
        """Copy to the device; to an NVIDIA card from pinned memory, so that the host need not wait for it."""
        return (tensor.pin_memory() if self.is_cuda else tensor).to(self.where, non_blocking=self.is_cuda)


@contextmanager
def repeatable(threads: int) -> Iterator[None]:
    """Fix the thread count, which decides the order of sums, and keep the caller's random state."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(devices=[0] if choose_device() == "cuda" else []):
            yield
    finally:
        torch.set_num_threads(before)
