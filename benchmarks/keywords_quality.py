"""F1 at M+1 on the dev sets, for each method and peer, with 95% intervals."""

from dataclasses import replace

from benchmarks import keywords_peers as peers
from benchmarks.harness import print_table
from training.labels import keyword_set
from yaodian.evaluation.keywords import score_keywords
from yaodian.keywords import METHODS, KeywordExtractor

CHINESE_SETS = (
    "sohu2019", "sinasports", "sinaportal", "hkcnews", "guancha2020", "csl", "weibo",
    "model-labelled weibo_timeline",
)  # fmt: skip
ENGLISH_SETS = ("inspec", "semeval2017", "tweets", "model-labelled bbc", "model-labelled kpcrowd")
ENOUGH = 60


def f1(documents, found, k="M+1") -> str:
    score = score_keywords("", documents, found, [k])[0]
    return f"{100 * score.f1:.1f} ±{50 * (score.f1_high - score.f1_low):.1f}"


def own_f1(extractor, documents, k="M+1") -> str:
    found = extractor.extract_many(documents, ENOUGH)
    return f1(documents, ([keyword.name for keyword in keywords] for keywords in found), k)


def in_simplified(document):
    """The peers know only Simplified script, so they get the text and the answers converted."""
    title, text, *keywords = map(
        peers.simplified, (document.title, document.text, *document.keywords)
    )
    return replace(document, title=title, text=text, keywords=tuple(keywords))


def rows(names, rivals):
    sets = [keyword_set(f"{name}.dev") for name in names]
    for method in METHODS:
        yield f"`{method}`", *(own_f1(KeywordExtractor(method), documents) for documents in sets)
    converted = [list(map(in_simplified, documents)) for documents in sets]
    for name, peer in rivals.items():
        yield (
            name,
            *(f1(documents, (peer(d, ENOUGH) for d in documents)) for documents in converted),
        )


def main() -> None:
    print_table(("", *CHINESE_SETS), rows(CHINESE_SETS, peers.CHINESE))
    print_table(("", *ENGLISH_SETS), rows(ENGLISH_SETS, peers.ENGLISH))


if __name__ == "__main__":
    main()
