"""Keeps compiled kernels on disk. Whatever goes wrong with that costs a compile and nothing more.

Numba's own cache raises when the disk is full or no folder can be written. It can also give the
wrong code: it watches only a kernel's own file and not those that it calls into, and it writes its
index before the code, so a failed write or a second process can leave the two at odds.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime.nrt import rtsys


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _Cache(function)
    except RuntimeError:  # Numba found no folder that it can write to.
        return _Nowhere()


@cache
def _edition() -> str:
    """Changes with any source file that a kernel may be built from."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"kernel" in source))
    return f"{numba.__version__} {digest.hexdigest()}"


@cache
def _warn_once() -> None:
    logging.getLogger("yaodian").warning(
        "The compiled code cannot be saved, so the next run will compile it again; "
        "set NUMBA_CACHE_DIR to a folder that you can write to and that has room."
    )


class _Files(IndexDataCacheFile):
    """Each file of code says what it holds, and counts only if that is what was asked for."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (self._source_stamp, key, data))

    def load(self, key: Any) -> Any:
        try:
            edition, saved_key, data = super().load(key) or (None, None, None)
        except Exception:  # A damaged file can raise nearly anything.
            with suppress(OSError):
                self.flush()
            return None
        return data if (edition, saved_key) == (self._source_stamp, key) else None


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, _edition())

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first load all that it needs to compile, which is a third of a short run.
        Compiled code needs only its runtime."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            _warn_once()


class _Nowhere(NullCache):
    def save_overload(self, sig: Any, cres: Any) -> None:
        _warn_once()
