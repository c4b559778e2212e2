"""What every job shares: the package's face, batching and atomic writes."""

import subprocess
import sys
import time

import pytest

import yaodian
from yaodian import Document
from yaodian.atomic import replacing
from yaodian.batching import Replay, batches, map_documents
from yaodian.cli.app import COMMANDS


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, yaodian; print({'numpy', 'numba', 'typer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_loads():
    assert [getattr(yaodian, name).__name__ for name in yaodian.__all__] == yaodian.__all__
    assert not hasattr(yaodian, "cut")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    run = cli(*command.split(), "--help")
    assert run.status == 0
    assert "Usage" in run.out


def test_batches_close_at_a_size_or_a_count():
    assert [len(batch) for batch in batches([Document(text="字" * 60_000)] * 5)] == [2, 2, 1]
    assert [len(batch) for batch in batches([Document()] * 1030)] == [512, 512, 6]


def test_results_keep_their_order_when_early_batches_are_slow():
    def work(batch):
        time.sleep(0.05 * (batch[0].id == "0"))
        return [document.id for document in batch]

    ids = [str(number) for number in range(3000)]
    assert list(map_documents(work, (Document(id=id) for id in ids), workers=4)) == ids


def test_a_worker_s_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_documents(lambda batch: [1 / 0], [Document()] * 3000, workers=2))


def test_a_stream_can_be_replayed():
    documents = [Document(id=str(number), extra={"n": number}) for number in range(1200)]
    replay = Replay(iter(documents))
    assert list(replay) == list(replay) == documents


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "model"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with replacing(path) as scratch:
        scratch.write_text("new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("new", [path])
