"""Decorators and buffers for compiled kernels."""

import hashlib
import math
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything but the assumption that no value is NaN or infinite.
FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}
CACHE_LINE = 64  # bytes
IMPORT = re.compile(r"^from (touchline[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function with numba: cached on disk, without the GIL, with NumPy's division."""
    # numba's cache notices edits to a kernel's own file only. Its file name comes from the
    # qualified name, so that name also carries a digest of the files that the kernel can draw on.
    function.__qualname__ += "_" + _sources_digest(function.__module__)
    return cast(
        Function, numba.njit(cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy")(function)
    )


def inlined(function: Function) -> Function:
    """A helper that only kernels call. Unlike a kernel, it may take and return vectors and pointers."""
    return cast(
        Function, register_jitable(fastmath=FAST_MATH, error_model="numpy", forceinline=True)(function)
    )


def aligned_zeros(*shape: int) -> np.ndarray:
    """A float32 buffer that starts on a cache line, so that no vector in it straddles two."""
    size = math.prod(shape)
    padded = np.zeros(size + CACHE_LINE // 4, np.float32)
    start = -padded.ctypes.data % CACHE_LINE // 4
    return padded[start : start + size].reshape(shape)


@cache
def _sources_digest(module: str) -> str:
    """Of a module and all of this package that it imports, directly or not.

    The import lines are read, since a kernel also freezes constants, and those do not know their module.
    """
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (file := getattr(sys.modules.get(name), "__file__", None)):
            sources[name] = Path(file).read_bytes()
            for origin, names in IMPORT.findall(sources[name].decode()):
                waiting += [origin, *(f"{origin}.{each}" for each in re.findall(r"\w+", names))]
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:8]
