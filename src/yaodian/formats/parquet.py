"""Parquet, a few rows at a time."""

import io
from typing import IO

from yaodian.errors import InputError
from yaodian.formats.sources import Source, check_expansion, read_whole
from yaodian.formats.tables import Rows

_BATCH_ROWS = 256


def parquet_rows(source: Source, stream: IO[bytes]) -> Rows:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    # The index is at the end of the file, where a pipe or a gzip stream cannot go first.
    is_plain = source.can_reopen and not source.is_gzipped
    try:
        whole = b"" if is_plain else read_whole(stream)
        place = source.path if is_plain else io.BytesIO(whole)
        # Not from the columns' own entries: on a damaged one, PyArrow aborts the process.
        packed = source.size if is_plain else len(whole)
        with ParquetFile(place, buffer_size=2**20, pre_buffer=False) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_expansion(packed, sum(group.total_byte_size for group in groups))
            done = 0
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                yield from enumerate(batch.to_pylist(), done + 1)
                done += len(batch)
                source.bytes_read = packed * done // max(file.metadata.num_rows, 1)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
        raise InputError("the Parquet file is damaged or cut short; export it again") from None
