import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("yaodian", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("yaodian")


def kernel_cache_folder():
    # Numba notices an edit only in a kernel's own file, not in the files that it calls into.
    sources = (path.read_bytes() for path in sorted((ROOT / "src").rglob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"kernel" in source))
    return ROOT / ".numba_cache" / digest.hexdigest()[:16]


os.environ.setdefault("NUMBA_CACHE_DIR", str(kernel_cache_folder()))
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def cli(capfd):
    """Run a command line in this process."""
    from yaodian.cli import main

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Run(ending.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder that holds data/ and cases/. Only tests marked `accuracy` may use it."""
    folder = Path(os.environ.get("YAODIAN_SHARED", ROOT.parent / "shared"))
    assert folder.is_dir(), f"no labelled sets at {folder}; set YAODIAN_SHARED"
    return folder
