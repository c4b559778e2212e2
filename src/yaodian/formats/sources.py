"""Paths, folders, globs and streams, as a list of things that can be opened."""

import glob
import gzip
import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from yaodian.errors import InputError, LimitError
from yaodian.formats.decoding import SAMPLE_BYTES

MAX_WHOLE_BYTES = 256 * 2**20
MAX_LINE_BYTES = 64 * 2**20
# Text packs about 3 to 1, and a sheet's XML 20 to 1. Small files may expand as they like.
MAX_EXPANSION = 500
FREE_EXPANSION_BYTES = 64 * 2**20
_BUFFER_BYTES = 2**18
_LITTER = re.compile(r"\.|~\$|(?i:thumbs\.db|desktop\.ini|__MACOSX)$")


@dataclass(slots=True)
class Source:
    """One file or stream."""

    name: str  # For messages.
    short_name: str  # For ids.
    path: Path | None = None
    stream: IO[bytes] | None = None
    owner: object = None  # A text stream would close `stream` when it is collected.
    label: str | None = None
    in_folder: bool = False
    head: bytes = b""  # The first bytes, unzipped; set on opening.
    is_gzipped: bool = False
    bytes_read: int = 0

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix[1:]

    @property
    def can_reopen(self) -> bool:
        return self.path is not None and self.path.is_file()

    @property
    def size(self) -> int:
        """The bytes on disk; 0 if that is not known."""
        return self.path.stat().st_size if self.path and self.can_reopen else 0

    def is_file(self, other: os.stat_result) -> bool:
        """Whether this is that very file, through a link or standard input too."""
        try:
            own = os.fstat(self.stream.fileno()) if self.stream else Path(self.name).stat()
        except OSError:
            return False
        return os.path.samestat(own, other)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unzipped if they are gzipped."""
        with ExitStack() as stack:
            raw = self.stream or stack.enter_context(Path(self.path or "").open("rb"))
            self.bytes_read = 0

            def read_counted(size: int) -> bytes:
                data = raw.read(size)
                self.bytes_read += len(data)
                return data

            stream = self._with_head(read_counted)
            self.is_gzipped = self.head.startswith(b"\x1f\x8b")
            if self.is_gzipped:
                _check_start(self.head)
                unzipped = stack.enter_context(gzip.open(stream))

                def read_unzipped(size: int) -> bytes:
                    check_expansion(self.bytes_read, unzipped.tell())
                    return unzipped.read(size)

                stream = self._with_head(read_unzipped)
            try:
                yield stream
            finally:
                self.head = b""  # A folder's sources outlive their reading.

    def _with_head(self, read: Callable[[int], bytes]) -> IO[bytes]:
        self.head = b""
        while (wanted := SAMPLE_BYTES - len(self.head)) and (more := read(wanted)):
            self.head += more
        return io.BufferedReader(_Replayed(self.head, read), _BUFFER_BYTES)


class _Replayed(io.RawIOBase):
    """A stream whose first bytes have been looked at already. A pipe cannot seek back to them."""

    def __init__(self, head: bytes, read: Callable[[int], bytes]) -> None:
        self._head, self._read = io.BytesIO(head), read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise LimitError(
            f"the archive expands more than {MAX_EXPANSION} times; "
            "if you trust it, unpack it and give its contents as CSV or text"
        )


def _check_start(head: bytes) -> None:
    """Refuse at once what the check while reading would refuse only after millions of rows."""
    with gzip.open(io.BytesIO(head)) as start, suppress(EOFError):
        while start.read(_BUFFER_BYTES):
            check_expansion(len(head), start.tell())


def read_whole(stream: IO[bytes], limit: int = MAX_WHOLE_BYTES) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise LimitError(
            f"a file of this kind may have {limit // 2**20} MB at most; "
            "split it, or use JSON Lines, CSV or Parquet, which have no limit"
        )
    return data


def find_sources(names: Sequence[str], on_error: Callable[[InputError], None]) -> list[Source]:
    """The files that the names stand for, in order, each labelled by the folder that it is in."""
    paths = [path for name in names for path in _matches(name, on_error)]
    folders = {path for path in paths if path.is_dir()}
    homes = {(path if path in folders else path.parent).absolute() for path in paths}
    sources = []
    for path in paths:
        if path not in folders:
            sources.append(_source(path, path.parent, len(homes) > 1, in_folder=False))
            continue
        files = list(_files_under(path, on_error))
        if not files:
            on_error(InputError(f"{path}: the folder holds no files; check the path"))
        sources += [_source(file, path, len(homes) > 1, in_folder=True) for file in files]
    return sources


def _matches(name: str, on_error: Callable[[InputError], None]) -> list[Path]:
    if name == "-" or os.path.lexists(name):
        return [Path(name)]
    # Windows shells leave both ~ and * to the program.
    found = glob.glob(os.path.expanduser(name), recursive=True)  # noqa: PTH111, PTH207
    paths = [Path(path) for path in sorted(found, key=_natural_order)]
    if "**" in name:  # It has listed each folder's files already.
        paths = [path for path in paths if not path.is_dir()]
    if not paths:
        on_error(InputError(f"{name[:200]}: no such file or folder; {_remedy(name)}"))
    return paths


def _remedy(name: str) -> str:
    if re.match(r"(?i)https?://|www\.", name):
        return "`yaodian collect` fetches addresses that start with http:// or https://"
    is_sentence = re.search(r"[，。！？]|\w \w+ \w", name) and not re.search(r"[/\\]|\.\w+$", name)
    return "to give the text itself, put --text before it" if is_sentence else "check the path"


def _source(path: Path, root: Path, root_is_class: bool, in_folder: bool) -> Source:
    if str(path) == "-":
        return Source("stdin", "stdin", stream=sys.stdin.buffer)
    folders = path.parts[len(root.parts) : -1]
    if not folders and root_is_class:
        folders = (root.absolute().name,)
    short_name = "/".join((*folders, path.name))
    return Source(str(path), short_name, path, label="/".join(folders) or None, in_folder=in_folder)


def _files_under(root: Path, on_error: Callable[[InputError], None]) -> Iterator[Path]:
    def unlisted(error: OSError) -> None:
        on_error(InputError(f"{error.filename}: {error.strerror}; check its permissions"))

    seen = set()
    for folder, children, files in os.walk(root, onerror=unlisted, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            children.clear()
            continue
        seen.add(real)
        # A browser saves page.html with its pictures and frames in page_files.
        parts = {
            f"{name.rpartition('.')[0]}{joint}files"
            for name in files
            if name.lower().endswith((".html", ".htm"))
            for joint in "_."
        }
        children[:] = _without_litter([name for name in children if name not in parts])
        paths = (Path(folder, name) for name in _without_litter(files))
        yield from (path for path in paths if not (path.is_fifo() or path.is_socket()))


def _without_litter(names: list[str]) -> list[str]:
    return sorted((name for name in names if not _LITTER.match(name)), key=_natural_order)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name
