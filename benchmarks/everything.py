"""Each job and method, through each interface, on inputs that nothing was tuned to."""

import logging
import random
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import orjson
import rjieba

from benchmarks.harness import best_seconds, load, print_table, process
from benchmarks.keywords_peers import rust_textrank
from benchmarks.web_harness import Client, body_of, running_server
from yaodian import Classifier, Document, KeywordExtractor, TechDetector, find_events
from yaodian.cli import main as command_line
from yaodian.formats import to_record, write_records
from yaodian.keywords import METHODS

SINGLE_CALLS = 100


class Job(NamedTuple):
    command: str
    options: dict[str, str]
    one: Callable | None
    many: Callable
    peer: Callable | None


def inputs() -> Iterator[tuple[str, list[Document], list[str]]]:
    articles, english = load("classify/cnews.dev"), load("classify/bbc.dev")
    yield "one-line posts", [Document(text=d.title) for d in load("classify/tnews.dev")], []
    yield "articles", articles[::4], []
    tens = (articles[at : at + 10] for at in range(0, 400, 10))
    yield "10× articles", [Document(text="\n".join(d.text for d in ten)) for ten in tens], []
    yield "Traditional", load("keywords/hkcnews.dev")[:200], []
    pairs = zip(articles[::10], english, strict=False)
    yield "mixed", [replace(zh, text=f"{zh.text}\n{en.text}") for zh, en in pairs], []
    draw, text = random.Random(0), "".join(d.text for d in load("classify/sogou.dev"))
    pieces = (text[at : at + 4] for at in draw.sample(range(len(text)), 400_000))
    words = list(dict.fromkeys(filter(str.isalpha, pieces)))[:100_000]
    yield "articles, 100,000 user words", articles[::4], words


def jobs(words: list[str]) -> Iterator[Job]:
    for method in METHODS:
        finder = KeywordExtractor(method, words=words)
        yield Job(
            "keywords",
            {"method": method},
            finder.extract,
            finder.extract_many,
            lambda d: rust_textrank(d, 10),
        )
    if words:
        return
    for command, model in (("tech", TechDetector()), ("classify", Classifier.sections())):
        yield Job(command, {}, model.predict, model.predict_many, lambda d: rjieba.cut(d.text))
    for method in ("auto", "paper"):
        yield Job(
            "events", {"method": method}, None, lambda d, m=method: find_events(d, method=m), None
        )


def micros(work: Callable | None, documents: list[Document]) -> str:
    if work is None:
        return ""
    return f"{1e6 * best_seconds(lambda: deque(map(work, documents), 0), 2) / len(documents):,.0f}"


def http_seconds(job: Job, documents: list[Document], client: Client) -> float:
    body = orjson.dumps(orjson.loads(body_of(documents)) | job.options)
    times = []
    for _ in range(2):
        began = time.perf_counter()
        client.succeed(f"/api/{job.command}", body)
        times.append(time.perf_counter() - began)
    return min(times)


def measure(job: Job, documents: list[Document], folder: Path, client: Client, words: list[str]):
    arguments = [job.command, str(folder / "in.jsonl"), "--workers=1", f"-o{folder / 'out.jsonl'}"]
    arguments += [f"--{name}={value}" for name, value in job.options.items()]
    arguments += [f"--words={folder / 'words.txt'}"] if words else []

    def run_command() -> None:
        with suppress(SystemExit):
            command_line(arguments)

    batch, command = (
        best_seconds(work, 2) for work in (lambda: deque(job.many(documents), 0), run_command)
    )
    # The API takes at most 10,000 words in a request.
    http = "" if words else f"{1e6 * http_seconds(job, documents, client) / len(documents):,.0f}"
    return (
        " ".join([job.command, *job.options.values()]),
        micros(job.one, documents[:SINGLE_CALLS]),
        *(f"{1e6 * seconds / len(documents):,.0f}" for seconds in (batch, command)),
        http,
        micros(job.peer, documents),
        process(sys.executable, "-m", "yaodian", *arguments)[1],
    )


def rows(folder: Path, client: Client):
    for name, documents, words in inputs():
        write_records(folder / "in.jsonl", map(to_record, documents))
        (folder / "words.txt").write_text("\n".join(words), "utf-8")
        size = sum(len(document.text) for document in documents) // len(documents)
        heading = f"{len(documents):,} {name}, {size:,} characters"
        for job in jobs(words):
            yield heading, *measure(job, documents, folder, client, words)
            heading = ""


def main() -> None:
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, running_server() as server:
        header = ("input", "job", "one call", "batch", "CLI", "HTTP", "fastest peer", "CLI memory")
        print_table(header, rows(Path(folder), Client(server.port)))


if __name__ == "__main__":
    main()
