"""A server in a process of its own, on loopback, with jieba's TextRank behind one more route."""

import http.client
import logging
import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import orjson
import psutil

from yaodian.document import Document


class Client:
    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)

    def call(self, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        self._connection.request("GET" if body is None else "POST", path, body)
        reply = self._connection.getresponse()
        return reply.status, reply.read()

    def succeed(self, path: str, body: bytes | None = None) -> bytes:
        status, content = self.call(path, body)
        assert status < 300, content
        return content


class Server(NamedTuple):
    port: int
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> int:
        return self.process.memory_info().rss // 10**6


def body_of(documents: list[Document]) -> bytes:
    rows = [{"id": d.id, "title": d.title, "text": d.text, "time": d.time} for d in documents]
    return orjson.dumps({"documents": rows})


@contextmanager
def running_server(library: str | None = None) -> Iterator[Server]:
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        child = multiprocessing.get_context("spawn").Process(target=_run, args=(listener, library))
        child.start()
        port = listener.getsockname()[1]
    try:
        Client(port).succeed("/health")
        yield Server(port, psutil.Process(child.pid))
    finally:
        child.terminate()
        child.join()


def _run(listener: socket.socket, library: str | None) -> None:
    import jieba.analyse

    from yaodian.library import Library
    from yaodian.pipeline import Pipeline
    from yaodian.web import create_app
    from yaodian.web.api import JobRunner
    from yaodian.web.jobs import Job
    from yaodian.web.server import run_app

    class JiebaJob(Job):
        def records(self, pipeline):
            for document in self._read():
                found = jieba.analyse.textrank(f"{document.title}\n{document.text}", 10, True)
                yield {"id": document.id, "keywords": found}

    jieba.setLogLevel(logging.WARNING)
    pipeline = Pipeline()
    app = create_app(Library(library) if library else pipeline)
    endpoint = JobRunner(lambda: pipeline, may_wait=False).endpoint(JiebaJob)
    app.post("/api/jieba", include_in_schema=False)(endpoint)
    run_app(app, listener)
