"""Bounded queues of work. Jobs of each size have a lane, so a short one never waits for a long."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from fastapi import HTTPException

Result = TypeVar("Result")
RETRY_SECONDS = 2


class Lane:
    """Only the event loop takes and gives back places, so they need no lock."""

    def __init__(self, name: str, threads: int, places: int) -> None:
        self._name, self._places, self._taken = name, places, 0
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="yaodian-web")

    @contextmanager
    def place(self) -> Iterator[None]:
        """Take a place before reading the body, so that waiting bodies are bounded too."""
        if self._taken >= self._places:
            raise HTTPException(
                429,
                f"{self._places} {self._name} are under way, which is the limit; try again shortly",
                {"Retry-After": str(RETRY_SECONDS)},
            )
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    def start(self, work: Callable[[], Result]) -> asyncio.Future[Result]:
        return asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def run(self, work: Callable[[], Result]) -> Result:
        with self.place():
            return await self.start(work)
