"""Model files: arrays and JSON in a safetensors container, so that loading one runs no code."""

import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from yaodian.atomic import replacing
from yaodian.errors import ModelError

BUILT_IN = Path(__file__).parent / "data"
_HEADER = "yaodian"


class ModelFile(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    settings: dict[str, Any]
    version: int


def save_model(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    arrays: Mapping[str, NDArray[Any]],
    settings: Mapping[str, Any],
) -> None:
    """Write a model atomically. The same contents always give the same bytes."""
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {"kind": kind, "version": version, "settings": json.dumps(settings, sort_keys=True)}
    header["checksum"] = _checksum(packed, str(header["settings"]))
    with replacing(path) as scratch:
        scratch.write_bytes(safetensors.numpy.save(packed, {_HEADER: json.dumps(header)}))


def load_model(path: str | os.PathLike[str], kind: str, newest_version: int) -> ModelFile:
    """Read a model of the given kind, or raise a ModelError that says what is wrong with it."""
    if not Path(path).is_file():
        raise ModelError(f"there is no model file at {path}; check the path, or train one first")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})[_HEADER])
            _check_identity(path, header["kind"], header["version"], kind, newest_version)
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        if header["checksum"] != _checksum(arrays, header["settings"]):
            raise ModelError(f"{path} is damaged (wrong checksum); restore it or train it again")
        return ModelFile(arrays, json.loads(header["settings"]), header["version"])
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"{path} is damaged or is not a Yaodian model; give a file made by `yaodian train`"
        ) from error


def _check_identity(path: object, kind: str, version: int, wanted: str, newest: int) -> None:
    if kind != wanted:
        raise ModelError(f"{path} is a {kind} model; this job needs a {wanted} model")
    if version > newest:
        raise ModelError(
            f"{path} has format version {version} and this Yaodian reads up to {newest}; "
            "upgrade Yaodian"
        )


def _checksum(arrays: Mapping[str, NDArray[Any]], settings: str) -> int:
    total = zlib.crc32(settings.encode())
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name}{array.dtype.name}{array.shape}".encode(), total)
        total = zlib.crc32(array.data, total)
    return total
