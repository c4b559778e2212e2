"""Keywords on one core beside the fastest peers; start-up; two workers; memory on a long stream."""

import sys
import tempfile
from collections import deque
from itertools import cycle, islice
from pathlib import Path

from benchmarks import keywords_peers as peers
from benchmarks.harness import load, print_table, process, raced
from yaodian.formats import to_record, write_records
from yaodian.keywords import KeywordExtractor

RACES = (
    ("auto", "classify/thuc.dev", "opencc-jieba-pyo3 TextRank"),
    ("ltwpr", "classify/thuc.dev", "opencc-jieba-pyo3 TextRank"),
    ("rake", "keywords/inspec.dev", "rake-nltk"),
    ("textrank", "keywords/inspec.dev", "rapid-textrank"),
)
YAODIAN = (sys.executable, "-m", "yaodian", "keywords")


def race(method: str, name: str, rival: str):
    documents, extractor = load(name), KeywordExtractor(method)
    peer = (peers.CHINESE | peers.ENGLISH)[rival]
    works = (
        lambda: deque((peer(document, 10) for document in documents), 0),
        lambda: deque(extractor.extract_many(documents), 0),
        lambda: deque(map(extractor.extract, documents), 0),
    )
    theirs, batch, single = (1e6 * seconds / len(documents) for seconds in raced(works))
    ours = (f"{micros:.0f} µs, {theirs / micros:.1f}×" for micros in (batch, single))
    return f"`{method}`", name, f"{rival}, {theirs:.0f} µs", *ours


def processes(folder: Path):
    documents = load("classify/thuc.dev")
    text = documents[0].text
    yield (
        "one article, very first run",
        *process(*YAODIAN, "--text", text, NUMBA_CACHE_DIR=str(folder)),
    )
    yield "one article", *process(*YAODIAN, "--text", text, repeats=5)
    one_liner = "import sys, jieba.analyse; print(jieba.analyse.extract_tags(sys.argv[1]))"
    yield (
        "one article, jieba's `extract_tags`",
        *process(sys.executable, "-c", one_liner, text, repeats=5),
    )
    for count, workers in ((20_000, 2), (200_000, 1), (200_000, 2)):
        path = folder / f"{count}.jsonl"
        write_records(path, islice(cycle(map(to_record, documents)), count))
        yield (
            f"{count:,} articles, `--workers {workers}`",
            *process(*YAODIAN, path, "--workers", workers),
        )


def main() -> None:
    print_table(("method", "set", "peer", "`extract_many`", "`extract`"), (race(*r) for r in RACES))
    with tempfile.TemporaryDirectory() as folder:
        print_table(("`yaodian keywords`", "time", "peak memory"), processes(Path(folder)))


if __name__ == "__main__":
    main()
