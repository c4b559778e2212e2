"""A cache that is stale, damaged, full or out of reach costs a compile and nothing else."""

import errno
import importlib.util
import sys

import numba
import pytest
from numba.core import caching

from yaodian import kernelcache

SOURCE = """
from yaodian.kernels import kernel

@kernel
def doubled(number):
    return number * FACTOR
"""


@pytest.fixture
def new_run(tmp_path, monkeypatch):
    """Gives the kernel as a new process would find it. FACTOR stands for another file's code."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    kernelcache._warn_once.cache_clear()
    path = tmp_path / "small.py"
    path.write_text(SOURCE)

    def load(factor=2):
        spec = importlib.util.spec_from_file_location("small", path)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "small", module)
        module.FACTOR = factor
        spec.loader.exec_module(module)
        return module.doubled

    return load


def is_loaded_from_disk(doubled):
    assert doubled(21) == 42
    return bool(doubled.stats.cache_hits)


def fill_the_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_second_run_compiles_nothing(new_run):
    assert [is_loaded_from_disk(new_run()) for _ in range(2)] == [False, True]


def test_an_upgrade_of_another_file_is_noticed_even_if_its_first_run_fills_the_disk(
    new_run, monkeypatch, caplog
):
    assert new_run()(21) == 42
    monkeypatch.setattr(kernelcache, "_edition", lambda: "next")
    with monkeypatch.context() as full:
        full.setattr(caching.IndexDataCacheFile, "_save_data", fill_the_disk)
        assert new_run(factor=3)(21) == 63
    assert "NUMBA_CACHE_DIR" in caplog.text
    assert new_run(factor=3)(21) == 63


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cut_off_file_is_made_again(new_run, tmp_path, suffix):
    new_run()(21)
    [path] = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[:40])
    assert [is_loaded_from_disk(new_run()) for _ in range(2)] == [False, True]


def test_two_first_runs_that_chose_one_file_name_do_not_get_each_other_s_code(new_run, tmp_path):
    doubled = new_run()
    doubled(21), doubled(0.25)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert new_run()(0.25) == 0.5


def test_with_no_folder_to_write_to_it_runs_and_warns_once(new_run, monkeypatch, caplog):
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", fill_the_disk)
    doubled = new_run()
    assert (doubled(21), doubled(0.25)) == (42, 0.5)
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1
