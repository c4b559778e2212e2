"""Time and memory of `find_events` on 100,000 and a million posts, each in a fresh process.

The stream is made of copies of two labelled sets. Each copy has its letters and its less common
characters shuffled, so that it brings new events, while everyday words stay shared by all.
The posts fall within one week, or within each number of days given as an argument.
"""

import random
import resource
import string
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count, islice

from benchmarks.harness import load, print_table
from yaodian.document import Document
from yaodian.evaluation.events import score_events
from yaodian.events import find_events

SHARED_CHARACTERS = 100
SHARED_WORDS = 100
START = datetime(2024, 1, 1, tzinfo=UTC)


def stream(days: float) -> Iterator[Document]:
    sets = [load("events/weibo_hot.dev"), load("events/crisis.dev")]
    han = Counter(char for post in sets[0] for char in post.text if "一" <= char <= "鿿")
    letters = [char for char, _ in han.most_common()[SHARED_CHARACTERS:]], string.ascii_lowercase
    words = Counter(word for post in sets[1] for word in post.text.lower().split())
    everyday = {word for word, _ in words.most_common(SHARED_WORDS) if len(word) <= 4}
    for copy in count():
        chance, posts = random.Random(copy), sets[copy % 2]
        table = {
            ord(a): b for s in letters for a, b in zip(s, chance.sample(s, len(s)), strict=True)
        }
        first, last = min(post.time for post in posts), max(post.time for post in posts)
        length = min(last - first, timedelta(days=days / 2))
        begins = START + chance.random() * (timedelta(days=days) - length)
        for post in posts:
            text = " ".join(
                word
                if word in everyday or word.startswith(("http", "@"))
                else word.translate(table)
                for word in post.text.lower().split()
            )
            when = begins + length * ((post.time - first) / (last - first))
            yield Document(
                id=f"{copy}-{post.id}", text=text, time=when, event=f"{copy} {post.event}"
            )


def measure(size: int, days: float) -> tuple[float, float, int, float]:
    posts = list(islice(stream(days), size))
    find_events(posts[:500])
    began = time.process_time()
    events = find_events(posts)
    seconds = time.process_time() - began
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    gold = [post.event for event in events for post in event.posts]
    found = [event.event for event in events for _ in event.posts]
    return seconds, gigabytes, len(events), score_events(gold, found).f1


def rows() -> Iterator[list[str]]:
    for days in [int(days) for days in sys.argv[1:]] or [7]:
        times = []
        for size in (100_000, 1_000_000):
            with ProcessPoolExecutor(1) as pool:
                seconds, gigabytes, events, f1 = pool.submit(measure, size, days).result()
            times.append(seconds)
            yield [
                f"{size:,}",
                f"{days:,}",
                f"{seconds:.1f}",
                f"{seconds / times[0]:.1f}×",
                f"{gigabytes:.2f}",
                f"{events:,}",
                f"{f1:.2f}",
            ]


if __name__ == "__main__":
    print_table(["posts", "days", "CPU s", "ratio", "peak GB", "events", "F1"], rows())
