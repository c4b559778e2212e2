"""The input, cut into the pieces that one worker reads at a time."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from yaodian.cluster.digests import digest, file_digest
from yaodian.formats import Source

# A small file of these kinds holds one document, which is too little for a task.
_SINGLE_DOCUMENTS = frozenset(("txt", "html", "htm", "shtml", "md", "docx"))
_SMALL_BYTES = 2**20
USUAL_SMALL_FILES = 500


@dataclass(frozen=True)
class Partition:
    name: str  # The same for the same files, wherever they stand in the input.
    files: tuple[Source, ...]

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.files if file.path]

    def contents(self) -> str:
        return digest([file_digest(path) for path in self.paths])


def partition(files: Sequence[Source], whole: bool = False) -> list[Partition]:
    """A file is never cut: its header, ids, date order and repeated posts belong together."""
    # A worker has a working directory of its own.
    placed = [replace(file, path=file.path and file.path.absolute()) for file in files]
    seen = Counter[str]()
    partitions = []
    for group in [placed] if whole else _groups(placed):
        name = digest([(f.name, f.short_name, f.label, f.in_folder) for f in group])
        seen[name] += 1
        partitions.append(Partition(digest(name, seen[name]), tuple(group)))
    return partitions


def _groups(files: Sequence[Source]) -> Iterator[list[Source]]:
    group: list[Source] = []
    for file in files:
        is_small = file.suffix in _SINGLE_DOCUMENTS and file.size < _SMALL_BYTES
        if group and not is_small:
            yield group
            group = []
        group.append(file)
        # The names decide where a group ends, so a new file disturbs only the group that it joins.
        if not is_small or zlib.crc32(ascii(file.short_name).encode()) % USUAL_SMALL_FILES == 0:
            yield group
            group = []
    if group:
        yield group
