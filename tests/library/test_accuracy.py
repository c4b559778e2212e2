import pytest

pytestmark = pytest.mark.accuracy


@pytest.fixture
def benchmark_module(shared, monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath)
    from benchmarks import library_search

    return library_search


def test_a_headline_finds_its_article(benchmark_module):
    ranks = benchmark_module.headline_ranks(benchmark_module.load("classify/thuc.train"), every=8)
    assert (ranks <= 10).mean() >= 0.95


@pytest.mark.parametrize("name", ["csl.train", "thuc.train"])
def test_related_words_raise_r_precision_and_keep_precision(benchmark_module, name):
    scores = benchmark_module.class_scores(benchmark_module.load(f"classify/{name}"))
    plain, widened, plain_top, default_top = scores.mean(axis=0)
    assert widened >= 1.3 * plain
    assert default_top >= plain_top - 1e-9
