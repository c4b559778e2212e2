"""Results to files, in the format that the extension names."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from yaodian.atomic import replacing
from yaodian.document import Document
from yaodian.formats.jsonfiles import json_line


def write_records(path: str | os.PathLike[str], records: Iterable[Mapping[str, Any]]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(map(json_line, records))


def write_results(
    path: str | os.PathLike[str], pairs: Iterable[tuple[Document, Mapping[str, Any]]]
) -> None:
    write_records(path, (record for _, record in pairs))
