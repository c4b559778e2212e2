"""How Yaodian's inner loops are compiled."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numpy.typing import NDArray

from yaodian.kernelcache import cache_for

Function = TypeVar("Function", bound=Callable[..., Any])

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.uint16]
Chars = NDArray[np.uint32]
Ints = NDArray[np.int32]
Keys = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

# A number as a 64-bit integer. In a kernel, `int` keeps an array element's narrow or unsigned type.
wide = cast(Callable[[Any], int], np.int64)

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: on first use, without the GIL, cached on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = cache_for(function)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """Compile a function that only kernels call. Having no Python entry, it compiles faster."""
    return numba.extending.register_jitable(error_model="numpy")(function)


def inner(function: Function) -> Function:
    """A subkernel for hot loops. It cannot allocate, and so need not count array references."""
    options: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "forceinline": True}
    return numba.extending.register_jitable(**options)(function)


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Ask the processor to fetch `array[index]` now, for a read that comes a little later."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, keep_in_all_caches, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, for_reading, keep_in_all_caches, is_data])

    return numba.void(array, numba.intp), generate


prefetch = cast(Callable[[NDArray[Any], int], None], numba.extending.intrinsic(_prefetch))


@cache
def _explain_the_wait() -> None:
    logging.getLogger("yaodian").info(
        "Compiling the fast code for this machine. This happens once, and can take a minute."
    )


class _CompileNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("yaodian."):
            _explain_the_wait()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
