import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

# YAODIAN_FUZZ_EXAMPLES=5000 makes every property test a long run on fresh random input.
FUZZ_EXAMPLES = int(os.environ.get("YAODIAN_FUZZ_EXAMPLES", 0))

settings.register_profile(
    "yaodian",
    derandomize=not FUZZ_EXAMPLES,
    deadline=None,
    max_examples=FUZZ_EXAMPLES or 60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("yaodian")

# Kernels with bounds checks are slower, so they are kept apart from those of ordinary runs.
os.environ.setdefault("NUMBA_CACHE_DIR", str(ROOT / ".numba_cache"))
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
