"""What reading and writing cost beside a keyword run; with --memory, the peak on 1 GB files."""

import os
import subprocess
import sys
import tempfile
from collections import deque
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import best_seconds, load, print_table
from yaodian.formats import read, write_records, write_results
from yaodian.keywords import KeywordExtractor

FORMATS = ("jsonl", "csv", "parquet")
SETS = ("classify/thuc.dev", "classify/bbc.dev", "events/weibo_hot.dev")
GIGABYTE = 10**9


def costs(name: str, folder: Path):
    documents = [replace(document, row=None) for document in load(name)] * 4
    extractor = KeywordExtractor(workers=1)

    def micros(work) -> float:
        return best_seconds(work, 5) / len(documents) * 1e6

    for kind in FORMATS:
        source, output = folder / f"in.{kind}", folder / "out.jsonl"
        write_records(source, documents)

        def keyword_run(source=source, output=output):
            results = extractor.annotate(read(source), 10)
            records = (
                (d, {"id": d.id, "keywords": [k.to_record() for k in ks]}) for d, ks in results
            )
            write_results(output, records)

        reading, whole = micros(lambda source=source: deque(read(source), 0)), micros(keyword_run)
        yield name, kind, f"{reading:.1f}", f"{whole:.0f}", f"{reading / whole:.0%}"


def peak_megabytes(*arguments) -> int:
    command = [sys.executable, "-m", "yaodian", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return round(usage.ru_maxrss * 1024 / 1e6)


def peaks(folder: Path):
    """Each file is converted from the one before, so that reading and writing are both measured."""
    source = folder / "sample.jsonl"
    write_records(source, load(SETS[0]))
    sample = source.read_bytes()
    with source.open("ab") as file:
        file.writelines([sample] * (GIGABYTE // len(sample)))
    for kind in ("csv", "parquet", "jsonl"):
        output = folder / f"large.{kind}"
        peak = peak_megabytes("convert", source, "-o", output)
        yield source.suffix[1:], round(source.stat().st_size / 1e6), kind, peak
        source.unlink()
        source = output


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if "--memory" in sys.argv:
            print_table(["input", "MB", "output", "peak MB"], peaks(Path(scratch)))
        else:
            print_table(
                ["set", "format", "reading, µs", "keyword run, µs", "share"],
                (row for name in SETS for row in costs(name, Path(scratch))),
            )
