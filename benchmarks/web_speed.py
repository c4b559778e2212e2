"""What HTTP costs: batches against the same call in-process, and single articles against jieba.

Speeds are by the server's CPU time, with one worker, so the client's share does not count.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import best_seconds, load, print_table
from benchmarks.web_harness import Client, Server, body_of, running_server
from yaodian.events import find_events
from yaodian.pipeline import Pipeline

BATCH = 250
ROUNDS = 5


def served_seconds(server: Server, path: str, bodies: list[bytes]) -> float:
    client, began = Client(server.port), server.cpu_seconds()
    for body in bodies:
        client.succeed(path, body)
    return server.cpu_seconds() - began


def batch_rows(server: Server):
    articles, posts = (load("classify/thuc.dev") * 10)[:5000], load("events/weibo_hot.dev")
    parts = [articles[at : at + BATCH] for at in range(0, len(articles), BATCH)]
    pipeline = Pipeline()
    for name, batches, work in (
        ("keywords", parts, pipeline.extractor.extract_many),
        ("tech", parts, pipeline.detector.predict_many),
        ("classify", parts, pipeline.classifier.predict_many),
        ("events", [posts], find_events),
    ):

        def in_process(work=work, batches=batches):
            for batch in batches:
                list(work(batch))

        bodies = list(map(body_of, batches))
        rounds = [
            (best_seconds(in_process, 1), served_seconds(server, f"/api/{name}", bodies))
            for _ in range(ROUNDS)
        ]
        direct, served = map(statistics.median, zip(*rounds, strict=True))
        count = sum(map(len, batches))
        yield name, f"{count / direct:,.0f}", f"{count / served:,.0f}", f"{direct / served:.0%}"


def single_rows(server: Server):
    bodies = [body_of([article]) for article in load("classify/thuc.dev")[:200]]
    rounds = [
        (
            served_seconds(server, "/api/jieba", bodies),
            served_seconds(server, "/api/keywords", bodies * 5) / 5,
        )
        for _ in range(3)
    ]
    peer, ours = map(statistics.median, zip(*rounds, strict=True))
    for name, seconds in ("jieba's TextRank", peer), ("Yaodian, default method", ours):
        yield name, f"{len(bodies) / seconds:,.0f}", f"{peer / seconds:.1f}×"


def latency_rows(server: Server):
    short = body_of(load("classify/thuc.dev")[:1])
    long = body_of(load("classify/thuc.train")[:5000] + load("events/weibo_hot.dev"))

    def timed(client: Client) -> float:
        began = time.perf_counter()
        client.succeed("/api/keywords", short)
        return 1000 * (time.perf_counter() - began)

    def row(name: str, times: list[float]):
        high = statistics.quantiles(times, n=100)[98]
        return (
            name,
            len(times),
            f"{statistics.median(times):.1f}",
            f"{high:.0f}",
            f"{max(times):.0f}",
        )

    client = Client(server.port)
    yield row("nothing", [timed(client) for _ in range(500)])
    with ThreadPoolExecutor(1) as pool:
        job, times = pool.submit(Client(server.port).succeed, "/api/events", long), []
        while not job.done():
            times.append(timed(client))
            time.sleep(0.01)
        job.result()
    yield row(f"a {len(long) / 1e6:.0f} MB events job", times)


def main() -> None:
    with running_server() as server:
        print_table(["job", "in-process, documents/s", "over HTTP", "share"], batch_rows(server))
        print_table(["one article a request", "requests/s", "ratio"], single_rows(server))
        header = ["one article, beside", "requests", "median ms", "99th percentile", "worst"]
        print_table(header, latency_rows(server))


if __name__ == "__main__":
    main()
