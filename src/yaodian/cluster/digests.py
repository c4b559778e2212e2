"""Digests of everything that a result depends on. Contents count; sizes and dates do not."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaodian
from yaodian.errors import OptionError


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str | None:
    """None if the file cannot be read. Whoever needs its contents will say why."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@cache
def build() -> str:
    """Yaodian's version, code and built-in models. Two clones may differ under one version."""
    root = Path(yaodian.__file__).parent
    files = {*root.rglob("*.py"), *root.glob("data/*")}
    contents = {path.relative_to(root).as_posix(): file_digest(path) for path in files}
    return f"{yaodian.__version__} ({digest(contents)[:12]})"


def describe_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with each model or word list standing for what is in it."""
    for value in options.values():
        if isinstance(value, Path) and not value.is_file():
            raise OptionError(f"{value} can be read only once; for a cluster, save it as a file")
    return {
        name: file_digest(value) if isinstance(value, Path) else value
        for name, value in options.items()
    }
