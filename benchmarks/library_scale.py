"""A library of 200,000 articles: collecting beside `yaodian keywords`, searching beside LIKE.

No public set here is that large, so each article is made of sentences drawn from one class of
thuc and sogou. The argument, if any, is another number of articles.
"""

import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import load, print_table
from yaodian.formats import json_line
from yaodian.library import Library
from yaodian.library.query import QueryParser

ARTICLE_CHARS = 1000
SCANS = 15


def write_articles(path: Path, count: int) -> None:
    passages = defaultdict(list)
    for document in load("classify/thuc.train") + load("classify/sogou.train"):
        sentences = re.findall(r"[^。！？]{8,300}[。！？]", document.text)
        passages[document.label] += [sentences] if len(sentences) > 3 else []
    titles = defaultdict(list)
    for document in load("classify/thuc.train") + load("classify/thuc_titles.train"):
        titles[document.label].append(document.title)
    draw, labels = random.Random(0), sorted(passages)
    with path.open("wb") as file:
        for number in range(count):
            label, text = draw.choice(labels), ""
            while len(text) < ARTICLE_CHARS:
                text += "".join(draw.sample(draw.choice(passages[label]), 3))
            title = draw.choice(titles.get(label) or [text[:20]])
            file.write(json_line({"id": str(number), "title": title, "text": text}))


def run(*arguments: object) -> tuple[float, float]:
    """A command's CPU seconds and peak megabytes, on one thread."""
    command = [sys.executable, "-m", "yaodian", *map(str, arguments), "--workers", "1"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def collect_row(folder: Path, count: int) -> list[object]:
    articles, library = folder / f"{count}.jsonl", folder / f"{count}.db"
    write_articles(articles, count)
    keywords, _ = run("keywords", articles)
    collect, memory = run("collect", articles, "--library", library)
    again, _ = run("collect", articles, "--library", library)
    seconds = [f"{value:.1f}" for value in (keywords, collect, again)]
    sizes = [f"{memory:.0f}", f"{library.stat().st_size / 2**20:.0f}"]
    return [f"{count:,}", *seconds, f"{keywords / collect:.2f}", *sizes]


def queries(words: int, count: int = 100) -> list[list[str]]:
    """Words from headlines that the library has not seen, so common words come up often."""
    parser, draw = QueryParser((), ()), random.Random(words)
    found = (parser.parse(document.title) for document in load("classify/thuc.dev"))
    headlines = ([word.text for word in parsed if len(word.text) > 1] for parsed in found)
    return [draw.sample(texts, words) for texts in headlines if len(texts) >= words][:count]


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def like_scan(connection: sqlite3.Connection, words: list[str]) -> object:
    tests = " AND ".join(["(title LIKE ? OR text LIKE ?)"] * len(words))
    patterns = [f"%{word}%" for word in words for _ in range(2)]
    return connection.execute(f"SELECT number FROM contents WHERE {tests}", patterns).fetchall()


def search_rows(path: Path) -> list[list[object]]:
    times: dict[object, tuple[list[float], list[float]]] = {}
    with Library(path) as library, closing(sqlite3.connect(path)) as connection:
        library.search("新闻")
        for size in (1, 2, 3):
            asked = queries(size)
            times[size] = (
                [milliseconds(partial(library.search, " ".join(words))) for words in asked],
                [milliseconds(partial(like_scan, connection, words)) for words in asked[:SCANS]],
            )
    times["1 to 3"] = tuple([t for pair in times.values() for t in pair[side]] for side in (0, 1))
    rows = []
    for size, (ours, scans) in times.items():
        median, slow, scan = np.median(ours), np.percentile(ours, 95), np.median(scans)
        rows.append([size, f"{median:.1f}", f"{slow:.0f}", f"{scan:.0f}", f"{scan / median:.0f}×"])
    return rows


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        collect_row(folder, 100)  # Compiles the kernels.
        header = [
            "articles",
            "keywords, s",
            "collect, s",
            "again, s",
            "ratio",
            "peak MB",
            "file MB",
        ]
        print_table(header, (collect_row(folder, size) for size in (count // 10, count)))
        header = ["words", "median ms", "95th percentile", "LIKE ms", "speed-up"]
        print_table(header, search_rows(folder / f"{count}.db"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
