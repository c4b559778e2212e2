"""What reading and writing cost beside a keyword run; with --memory, the peak on 1 GB files."""

import os
import subprocess
import sys
import tempfile
from collections import deque
from concurrent.futures import ProcessPoolExecutor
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


def write_large(path: Path) -> None:
    """A gigabyte of articles. Parquet gets its worst case: one row group, not compressed."""
    write_records(path, load(SETS[0]))
    if path.suffix == ".parquet":
        import pyarrow
        from pyarrow import parquet

        table = parquet.read_table(path)
        table = pyarrow.concat_tables([table] * (GIGABYTE // table.nbytes + 1))
        parquet.write_table(table, path, len(table), compression="none", use_dictionary=False)
        return
    rows = path.read_bytes().partition(b"\n")[2]
    with path.open("ab") as file:
        file.writelines([rows] * (GIGABYTE // len(rows) + 1))


def peaks(folder: Path):
    for kind in FORMATS:
        source, output = folder / f"in.{kind}", folder / f"out.{kind}"
        # In a process of its own, because a child's peak starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_large, source).result()
        size = round(source.stat().st_size / 1e6)
        yield kind, size, peak_megabytes("convert", source, "-o", output)
        source.unlink()
        output.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if "--memory" in sys.argv:
            print_table(["format", "input, MB", "peak memory, MB"], peaks(Path(scratch)))
        else:
            print_table(
                ["set", "format", "reading, µs", "keyword run, µs", "share"],
                (row for name in SETS for row in costs(name, Path(scratch))),
            )
