"""Runs a plain function once for each index, on an NVIDIA GPU, over PyTorch's tensors.

With NUMBA_ENABLE_CUDASIM=1, Numba's simulator stands in for the GPU, and the tensors lie in ordinary memory.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from ponder.core.errors import InputError, needed

THREADS_A_BLOCK = 256


class Device:
    def __init__(self, name: str) -> None:
        """`name` is "cuda", or one of several, as in "cuda:1"."""
        if not (named := re.fullmatch(r"cuda(?::(\d+))?", name)):
            raise InputError(f"There is no device {name!r}. Write cpu, cuda, or cuda:1 for a second GPU.")
        needed("numba_cuda", "gpu", "A GPU")
        self._torch = torch = needed("torch", "gpu", "A GPU")
        from numba import cuda

        self._cuda, self._is_simulated = cuda, bool(cuda.config.ENABLE_CUDASIM)
        count = torch.cuda.device_count() if torch.cuda.is_available() and cuda.is_available() else 0
        if not self._is_simulated and int(named[1] or 0) >= count:
            why = (
                "this PyTorch was built without CUDA" if torch.version.cuda is None else f"CUDA finds {count}"
            )
            raise InputError(f"There is no GPU to be {name}: {why}. Use the device cpu.")
        self.place = torch.zeros(0, device="cpu" if self._is_simulated else name).device
        """Where tensors belong."""

    def launch(self, function: Callable[..., None], count: int, tensors: Sequence[Any], flag: bool) -> None:
        """Queue `function(index, arrays, flag)` after PyTorch's work. The tensors are flat and dense."""
        if self._is_simulated:
            threads = min(count, THREADS_A_BLOCK)
            arrays = tuple(each.numpy() for each in tensors)
            _kernel(function)[-(-count // threads), threads](count, arrays, flag)
            return
        number, stream = self.place.index, self._torch.cuda.current_stream(self.place).cuda_stream
        with self._cuda.gpus[number]:
            described = (each.__cuda_array_interface__ for each in tensors)
            arrays = tuple(_array(number, each["data"], each["shape"], each["typestr"]) for each in described)
            _configured(function, count, number, stream)(count, arrays, flag)


def _kernel(function: Callable[..., None]) -> Any:
    from ponder.native.compiler.cuda import kernel_of

    return kernel_of(function)


@cache
def _configured(function: Callable[..., None], count: int, number: int, stream: int) -> Any:
    from numba import cuda

    with warnings.catch_warnings(action="ignore"):  # that a small batch leaves most of the GPU idle
        return _kernel(function)[-(-count // THREADS_A_BLOCK), THREADS_A_BLOCK, cuda.external_stream(stream)]


@lru_cache(maxsize=256)
def _array(number: int, data: tuple[int, bool], shape: tuple[int, ...], typestr: str) -> Any:
    """PyTorch hands out the same few addresses again and again, so each is wrapped only once."""
    from numba import cuda

    description = {"data": data, "shape": shape, "typestr": typestr, "version": 2}
    return cuda.from_cuda_array_interface(description, sync=False)
