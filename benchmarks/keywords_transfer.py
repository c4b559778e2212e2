"""The ranker on a source that it has not seen, and after `train keywords` on that source's tags."""

from benchmarks.harness import print_table
from benchmarks.keywords_quality import own_f1
from training.keywords import RECIPES, train
from training.labels import keyword_set
from yaodian.keywords import KeywordExtractor, Ranker, train_ranker

LEFT_OUT = (
    ("zh", "sohu2019"), ("zh", "sinasports"), ("zh", "sinaportal"), ("zh", "hkcnews"),
    ("en", "model-labelled kpcrowd"),
)  # fmt: skip


def row(language: str, name: str):
    recipe = RECIPES[language]
    others = {source: weight for source, weight in recipe.sources.items() if source != name}
    stranger = Ranker({language: train(recipe._replace(sources=others))})
    tagged, dev = keyword_set(f"{name}.train"), keyword_set(f"{name}.dev")
    adapted = [train_ranker(part, start=stranger) for part in (tagged[:100], tagged)]
    scores = [own_f1(KeywordExtractor(ranker), dev) for ranker in (stranger, *adapted)]
    return name, own_f1(KeywordExtractor(stranger), dev, 10), *scores, len(tagged)


def main() -> None:
    header = (
        "source",
        "left out, F1@10",
        "left out",
        "after 100 articles",
        "after all",
        "articles",
    )
    print_table(header, (row(*pair) for pair in LEFT_OUT))


if __name__ == "__main__":
    main()
