"""The folder that holds a run's partitions, and keeps them for the next run.

Work goes on in a hidden subfolder, which is renamed `results` in one step when every partition is
done. Each run first takes that subfolder under a new name. So `results` exists only while it is
whole and answers the last command, and a worker left over from an earlier run cannot write to it.
"""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from yaodian.errors import OptionError

_MARK = ".yaodian-parts"
_PLACE = re.compile(r"^\d+-")


class PartsFolder:
    def __init__(self, path: Path) -> None:
        self.root = path.expanduser().resolve()
        self.results = self.root / "results"
        self.work = self.root / f".unfinished-{os.urandom(6).hex()}"

    def check(self, needed: Iterable[Path]) -> None:
        """A run deletes what it finds in the folder, so nothing else may be there."""
        is_ours = (self.root / _MARK).exists()
        if not is_ours and self.root.exists() and (self.root.is_file() or any(self.root.iterdir())):
            raise OptionError(f"{self.root} holds other data; give --parts a new or empty folder")
        for path in needed:
            if path.resolve().is_relative_to(self.root):
                raise OptionError(
                    f"{path} lies in the folder for partitions; give --parts another folder"
                )

    def begin(self) -> None:
        self.root.mkdir(exist_ok=True)
        (self.root / _MARK).touch()
        for earlier in [*self.root.glob("results"), *self.root.glob(".unfinished-*")]:
            shutil.rmtree(self.work, ignore_errors=True)
            earlier.rename(self.work)
        self.work.mkdir(exist_ok=True)
        for path in list(self.work.iterdir()):
            if _PLACE.match(path.name):
                path.replace(path.with_name(_PLACE.sub("", path.name)))

    def publish(self, keys: Collection[str], in_order: Sequence[str] = ()) -> list[Path]:
        """Keep only these parts, and number the files `in_order`, which are returned."""
        for path in list(self.work.iterdir()):
            if path.name.lstrip(".").partition(".")[0] not in keys or path.suffix == ".part":
                path.unlink(missing_ok=True)
        numbered = [f"{number:07}-{name}" for number, name in enumerate(in_order, 1)]
        for name, new_name in zip(in_order, numbered, strict=True):
            (self.work / name).rename(self.work / new_name)
        self.work.rename(self.results)
        return [self.results / name for name in numbered]
