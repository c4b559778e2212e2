"""Fifty clients for a minute, then Schemathesis, against a server of our own with a library."""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from benchmarks.harness import SHARED, load, print_table
from benchmarks.web_harness import Client, Server, body_of, running_server
from yaodian.library import Library

CLIENTS, SECONDS, READINGS = 50, 60, 6
FUZZ_EXAMPLES = 100


def request_mix() -> list[tuple[str, bytes | None]]:
    articles, posts = load("classify/thuc.dev"), load("events/weibo_hot.dev")
    export = (SHARED / "data/exports/weibo-crawler-2024_the-paper.csv").read_bytes()
    jobs = ("/api/keywords", "/api/tech", "/api/classify")
    return [
        *((job, body_of([article])) for job in jobs for article in articles[:250]),
        *((job, body_of(articles[at : at + 50])) for job in jobs for at in range(0, 500, 50)),
        *(("/api/events", body_of(posts[at : at + 100])) for at in range(0, 1000, 100)),
        *((f"/api/search?q={quote(article.title[:4])}", None) for article in articles[:100]),
        *[("/health", None), ("/api/keywords", b'{"documents": 1}')] * 20,
        ("/api/keywords", body_of(articles[:500])),
        ("/api/uploads?name=posts.csv", export),
    ]


def load_test(server: Server) -> None:
    mix, end = request_mix(), time.monotonic() + SECONDS

    def keep_calling(seed: int) -> Counter[int]:
        client, choose, statuses = Client(server.port), random.Random(seed).choice, Counter()
        while time.monotonic() < end:
            statuses[client.call(*choose(mix))[0]] += 1
        return statuses

    memory = [server.megabytes()]
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(keep_calling, range(CLIENTS))
        for _ in range(READINGS):
            time.sleep(SECONDS / READINGS)
            memory.append(server.megabytes())
        statuses = sum(clients, Counter())
    print_table(["status", "replies"], sorted(statuses.items()))
    times = (f"{SECONDS * at // READINGS} s" for at in range(READINGS + 1))
    print_table(["after", *times], [["resident MB", *memory]])


def fuzz(server: Server, folder: str) -> None:
    command = [Path(sys.executable).with_name("schemathesis"), "run"]
    options = ["--checks", "not_a_server_error,response_schema_conformance,status_code_conformance"]
    options += ["--max-examples", str(FUZZ_EXAMPLES), "--seed", "1"]
    address = f"http://127.0.0.1:{server.port}/openapi.json"
    subprocess.run([*command, address, *options], cwd=folder, check=True)


def main() -> None:
    parts = sys.argv[1:] or ["load", "fuzz"]
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "library.db"))
        with Library(path, create=True) as library:
            library.add(load("classify/thuc.dev"))
        with running_server(path) as server:
            if "load" in parts:
                load_test(server)
            if "fuzz" in parts:
                fuzz(server, folder)


if __name__ == "__main__":
    main()
