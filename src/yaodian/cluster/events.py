"""Events by group: bring each group's posts to one worker, then number all events in time order.

Each partition's posts are written once, sorted into buckets by their group. A bucket's task reads
its share of every partition, so a group may be spread over any files.
"""

import heapq
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from yaodian.cluster.digests import digest
from yaodian.cluster.lines import from_line, to_line
from yaodian.cluster.partitions import partition
from yaodian.cluster.receipts import Create, Receipt, made
from yaodian.cluster.run import Run
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.events import Event, post_order
from yaodian.formats import field_text

# Called with posts and `by=`, as `find_events` is.
Find = Callable[..., list[Event]]

BUCKET_BYTES = 16 * 2**20
FEWEST_BUCKETS, MOST_BUCKETS = 16, 4096
_POSTS_AT_ONCE = 50_000
_READ_AHEAD_BYTES = 2**15


class _Span(NamedTuple):
    """Where some of a bucket's posts are, and how many posts the earlier partitions hold."""

    key: str
    posts_before: int
    start: int
    size: int


def find_grouped_events(run: Run, find: Find, by: str, with_posts: bool) -> Iterator[Event]:
    """The events, oldest first. Without `with_posts`, their posts have nothing but ids."""
    count = _bucket_count(sum(file.size for file in run.files))
    partitions = {run.key(p.name, count): p for p in partition(run.files)}
    receipts = run.over_input(partial(_sort_posts, by, count), partitions)
    facts = [receipt.facts for receipt in receipts]
    if any(f["documents"] for f in facts) and not any(f["has_groups"] for f in facts):
        raise OptionError(f"no post has a value for {by!r}; `yaodian convert` shows their fields")
    buckets: dict[str, list[_Span]] = defaultdict(list)
    before = 0
    for key, fact in zip(partitions, facts, strict=True):
        for bucket, start, size in fact["spans"]:
            buckets[bucket].append(_Span(key, before, start, size))
        before += fact["documents"]
    keyed = {run.key("bucket", bucket, with_posts): spans for bucket, spans in buckets.items()}
    inputs = digest([receipt.files for receipt in receipts])
    task = partial(_find_in_bucket, run.folder.work, inputs, find, by, with_posts)
    run.gather(task, list(keyed.items()), "buckets of groups")
    run.folder.publish({*partitions, *keyed})
    return _merged([run.folder.results / f".{key}.events" for key in keyed])


def _bucket_count(size: int) -> int:
    """A power of two, so that a little more input seldom means sorting it all again."""
    return min(MOST_BUCKETS, max(FEWEST_BUCKETS, 1 << (size // BUCKET_BYTES).bit_length()))


def _sort_posts(
    by: str, count: int, key: str, posts: Iterator[Document], create: Create
) -> dict[str, Any]:
    file, numbered = create(f".{key}.posts"), enumerate(posts)
    spans: list[tuple[int, int, int]] = []
    has_groups = False
    while True:
        buckets: dict[int, list[bytes]] = defaultdict(list)
        for place, post in islice(numbered, _POSTS_AT_ONCE):
            group = field_text(post, by)
            has_groups |= group is not None
            buckets[zlib.crc32(to_line(group or "")) % count].append(to_line((place, post)))
        if not buckets:
            return {"spans": spans, "has_groups": has_groups}
        for bucket, lines in buckets.items():
            spans.append((bucket, file.tell(), file.write(b"".join(lines))))


def _find_in_bucket(
    folder: Path, inputs: str, find: Find, by: str, with_posts: bool, item: tuple[str, list[_Span]]
) -> Receipt:
    key, spans = item

    def make(create: Create) -> dict[str, Any]:
        places, posts = zip(*_posts_in(folder, spans), strict=True)
        if any(field_text(post, by) is not None for post in posts):
            events = find(posts, by=by)
        else:  # Only the posts that lack the field. Alone, they would look like a mistyped --by.
            events = [replace(event, group="") for event in find(posts, by=None)]
        file = create(f".{key}.events")
        file.writelines(_event_line(event, places, with_posts) for event in events)
        return {}

    return made(folder, key, inputs, make)


def _posts_in(folder: Path, spans: list[_Span]) -> Iterator[tuple[int, Document]]:
    for span in spans:
        with (folder / f".{span.key}.posts").open("rb") as file:
            file.seek(span.start)
            lines = file.read(span.size).splitlines()
        for place, post in map(from_line, lines):
            yield span.posts_before + place, post


def _event_line(event: Event, places: tuple[int, ...], with_posts: bool) -> bytes:
    values = {field.name: getattr(event, field.name) for field in fields(event)}
    values["positions"] = [places[at] for at in event.positions]
    values["lead_position"] = places[event.lead_position]
    if not with_posts:
        values["posts"] = [Document.unchecked({"id": p.id, "extra": {}}) for p in event.posts]
        values["lead"] = Document.unchecked({"id": event.lead.id, "extra": {}})
    return to_line(([*post_order(event.posts[0]), values["positions"][0]], values))


def _merged(paths: list[Path]) -> Iterator[Event]:
    streams = [map(from_line, _lines(path)) for path in paths]
    for number, (_, values) in enumerate(heapq.merge(*streams, key=itemgetter(0)), 1):
        values |= {name: tuple(v) for name, v in values.items() if isinstance(v, list)}
        yield Event(**values | {"event": number})


def _lines(path: Path) -> Iterator[bytes]:
    """The file is closed between reads, because there may be more buckets than file handles."""
    offset = 0
    while True:
        with path.open("rb") as file:
            file.seek(offset)
            lines = file.readlines(_READ_AHEAD_BYTES)
            offset = file.tell()
        if not lines:
            return
        yield from lines
