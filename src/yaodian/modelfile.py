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
MAX_MODEL_BYTES = 2 << 30
_HEADER = "yaodian"


class ModelFile(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    settings: dict[str, Any]
    version: int


def pack_model(
    kind: str, version: int, arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, Any]
) -> bytes:
    """The same contents always give the same bytes."""
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    text = json.dumps(settings, sort_keys=True)
    checksum = _checksum(packed, text)
    header = {"kind": kind, "version": version, "settings": text, "checksum": checksum}
    return safetensors.numpy.save(packed, {_HEADER: json.dumps(header)})


def unpack_model(data: bytes, kind: str, newest_version: int, name: str = "the model") -> ModelFile:
    """Read a model of the given kind, or raise a ModelError that says what is wrong with it."""
    try:
        arrays = safetensors.numpy.load(data)
        # safetensors gives the metadata of files only. It is in the JSON after the first 8 bytes.
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]
        header = json.loads(metadata[_HEADER])
        _check_identity(name, header["kind"], header["version"], kind, newest_version)
        if header["checksum"] != _checksum(arrays, header["settings"]):
            raise ModelError(f"{name} is damaged (wrong checksum); restore it or train it again")
        return ModelFile(arrays, json.loads(header["settings"]), header["version"])
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"{name} is damaged or is not a Yaodian model; give one made by `yaodian train`"
        ) from error


def save_model(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    arrays: Mapping[str, NDArray[Any]],
    settings: Mapping[str, Any],
) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(pack_model(kind, version, arrays, settings))


def read_model_bytes(path: str | os.PathLike[str]) -> bytes:
    file = Path(path)
    if not file.is_file():
        raise ModelError(f"there is no model file at {path}; check the path, or train one first")
    if file.stat().st_size > MAX_MODEL_BYTES:
        raise ModelError(f"{path} is over 2 GB, the limit for a model; check the path")
    return file.read_bytes()


def is_model_file(path: Path, kind: str) -> bool:
    """Whether it starts as our models of that kind do. The rest may be damaged."""
    opening = json.dumps(json.dumps({"kind": kind})).removesuffix('}"')
    with path.open("rb") as file:
        return f'"__metadata__":{{"{_HEADER}":{opening}'.encode() in file.read(128)


def load_model(path: str | os.PathLike[str], kind: str, newest_version: int) -> ModelFile:
    return unpack_model(read_model_bytes(path), kind, newest_version, os.fspath(path))


def _check_identity(path: str, kind: str, version: int, wanted: str, newest: int) -> None:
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
