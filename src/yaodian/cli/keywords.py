"""The commands of the keyword job."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from yaodian.cli.cluster import Cluster
from yaodian.cli.inputs import Inputs
from yaodian.cli.outputs import Output, Workers, check_model_destination
from yaodian.cluster import Result
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.keywords import METHODS, KeywordExtractor, make_method, train_ranker
from yaodian.keywords.grouping import TIME_GROUPS, overall_records
from yaodian.keywords.method import LearnsFromCollection
from yaodian.keywords.registry import make_methods


def _list_option(meaning: str) -> Any:
    return typer.Option(metavar="FILE", help=meaning, rich_help_panel="Word lists")


def _method_option(meaning: str) -> Any:
    return typer.Option(help=meaning, rich_help_panel="Method options", show_default=False)


@dataclass
class WordLists:
    words: Annotated[Path | None, _list_option("Words to keep whole, one a line.")] = None
    stop: Annotated[Path | None, _list_option("Words and phrases never to return.")] = None
    default_stop: Annotated[
        bool, typer.Option(help="Use the built-in stop words.", rich_help_panel="Word lists")
    ] = True
    synonyms: Annotated[
        Path | None, _list_option("One comma-separated group a line, the preferred form first.")
    ] = None
    tags: Annotated[
        Path | None, _list_option("Return only these tags: one a line, its aliases after commas.")
    ] = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass
class MethodOptions:
    model: Annotated[Path | None, _method_option("auto: a model from `train keywords`.")] = None
    title_weight: Annotated[float | None, _method_option("ltwpr: α, 0.65.")] = None
    compound_rounds: Annotated[int | None, _method_option("ltwpr: rounds of joining, 3.")] = None
    window: Annotated[int | None, _method_option("ltwpr, textrank: words in a window.")] = None
    damping: Annotated[float | None, _method_option("ltwpr, textrank: 0.85.")] = None
    tolerance: Annotated[float | None, _method_option("ltwpr, textrank: when to stop.")] = None
    top_words: Annotated[int | None, _method_option("textrank: words to make phrases of.")] = None
    idf: Annotated[
        Literal["built-in", "collection"] | None, _method_option("tfidf: whose IDF to use.")
    ] = None
    title_count: Annotated[float | None, _method_option("tfidf: a title word's count, 5.")] = None


def keywords(
    inputs: Inputs,
    output: Output,
    lists: WordLists,
    options: MethodOptions,
    cluster: Cluster,
    k: Annotated[
        str, typer.Option("-k", metavar="N|auto", help="How many keywords to return.")
    ] = "10",
    method: Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(METHODS)}.")] = "auto",
    overall: Annotated[
        bool, typer.Option("--overall", help="The key phrases of the whole collection.")
    ] = False,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="With --overall: day, month or any field.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show what made each score.")] = False,
    workers: Workers = None,
) -> None:
    """Find each document's keywords."""
    if by and not overall:
        raise OptionError("--by groups a collection's key phrases; add --overall")
    if explain and overall:
        raise OptionError("--explain is for single documents; drop it or --overall")
    count: Any = int(k) if k.isdecimal() else k
    made = make_method(method, **asdict(options))
    extractor = KeywordExtractor(made, **lists.given(), workers=cluster.threads(workers))

    def of_all(documents: Iterator[Document]) -> list[Result]:
        return [(None, record) for record in overall_records(extractor, documents, by, count)]

    def of_each(documents: Iterator[Document]) -> Iterator[Result]:
        return (
            (document, {"id": document.id, "keywords": [keyword.to_record() for keyword in found]})
            for document, found in extractor.annotate(documents, count, explain=explain)
        )

    if overall:
        cluster.write(of_all, inputs, output, by in TIME_GROUPS, whole=True, per_document=False)
    else:
        whole = isinstance(made, LearnsFromCollection) and made.needs_collection
        cluster.write(of_each, inputs, output, whole=whole)


def train(
    inputs: Inputs,
    output: Output,
    lists: WordLists,
    model: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the model.")],
) -> None:
    """Adapt the keyword ranker to your own tagged articles."""
    from yaodian.evaluation.keywords import held_out_gain
    from yaodian.keywords.matching import tagged_only

    output.check_not_among(inputs)
    check_model_destination(model, "keyword", inputs)
    documents = tagged_only(inputs.documents(truth="keywords"))
    analyzer = KeywordExtractor(**lists.given()).analyzer
    train_ranker(documents, analyzer).save(model)
    scores = held_out_gain(documents, **lists.given())
    checked = "below is its gain on a held-out fifth" if scores else "too few to hold any out"
    logging.getLogger("yaodian").info(
        f"saved {model}, trained on {len(documents):,} documents; {checked}"
    )
    output.write_records((score.to_record() for score in scores), inputs)


def evaluate(
    inputs: Inputs,
    output: Output,
    lists: WordLists,
    options: MethodOptions,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Repeat it, or use commas, to compare methods.",
            show_default="auto",
        ),
    ] = None,
    k: Annotated[
        list[int] | None,
        typer.Option(
            "-k", min=1, help="Fixed numbers of keywords to score at.", show_default="5 and 10"
        ),
    ] = None,
    workers: Workers = None,
) -> None:
    """Score keyword methods against the documents' own keywords."""
    from yaodian.evaluation.keywords import evaluate_keywords

    names = [name.strip() for listed in method or ["auto"] for name in listed.split(",")]
    extractors = {
        name: KeywordExtractor(made, **lists.given(), workers=workers)
        for name, made in make_methods(names, **asdict(options)).items()
    }
    scores = evaluate_keywords(inputs.documents(truth="keywords"), extractors, k or (5, 10))
    output.write_records((score.to_record() for score in scores), inputs)
