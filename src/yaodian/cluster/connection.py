"""All that Yaodian knows of Dask: connect, run tasks, and put failures in plain words."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from yaodian.cluster.digests import build
from yaodian.errors import OptionError, YaodianError

log = logging.getLogger("yaodian")

Item = TypeVar("Item")
Result = TypeVar("Result")

_RESUME = "run the command again to go on from the finished partitions"
_SETTINGS = {
    # Dask's 30 seconds are long to wait for a mistyped address.
    "distributed.comm.timeouts.connect": "10s",
    # A classifier is larger than Dask expects a task to be. It is sent only once.
    "distributed.admin.large-graph-warning-threshold": "4GB",
}


class ClusterError(YaodianError):
    """The scheduler or a worker cannot be used."""


class Connection:
    def __init__(self, client: Any) -> None:
        self._client = client

    @property
    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def map(self, task: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """Each item's result, in order. Dask gives a lost worker's items to another."""
        import cloudpickle
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        try:
            # Unlike scattered data, a task's result can be made again when its holder is lost.
            packed = self._client.submit(bytes, cloudpickle.dumps(task), pure=False)
            futures = self._client.map(
                _call, items, packed=packed, wanted=build(), key="yaodian", pure=False
            )
            for future in futures:
                yield future.result()
        except KilledWorker:
            raise ClusterError(
                "several workers died on one partition, perhaps for lack of memory; "
                f"give them more or split the file, and {_RESUME}"
            ) from None
        except (CancelledError, CommClosedError):
            raise ClusterError(f"the scheduler was lost or restarted; {_RESUME}") from None
        except (YaodianError, OSError, MemoryError):
            raise
        except Exception as error:
            raise ClusterError(
                f"the cluster failed with {error!r:.300}; see its logs, and check that the "
                "scheduler and every worker have this machine's Python, Dask and Yaodian"
            ) from None


@contextmanager
def connect(address: str) -> Iterator[Connection]:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise OptionError(
            '--scheduler needs Dask; in your clone of Yaodian, run: pip install ".[cluster]"'
        ) from None
    chosen = dask.config.collect()
    ours = {name: v for name, v in _SETTINGS.items() if dask.config.get(name, None, chosen) is None}
    with dask.config.set(ours):
        try:
            client = Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError(
                f"no Dask scheduler answers at {address} ({error}); start one with "
                "`dask scheduler`, and give the address that it prints, like tcp://HOST:8786"
            ) from None
        with client:
            connection = Connection(client)
            if not connection.threads:
                log.warning("waiting for a worker; start one with `dask worker %s`", address)
            yield connection


def _call(item: Any, packed: bytes, wanted: str) -> Any:
    if build() != wanted:
        raise ClusterError(
            f"a worker has Yaodian {build()} and this machine {wanted}; "
            "install the same on both, and restart the workers"
        )
    return _unpacked(packed)(item)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Any:
    """The task came through Dask, which pickles all that it sends. No file is ever unpickled."""
    import cloudpickle

    return cloudpickle.loads(packed)
