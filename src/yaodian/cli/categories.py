"""The commands of the category job."""

import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from yaodian.categories import Classifier, TechDetector, Topic, find_topics
from yaodian.cli.cluster import Cluster, shows_documents
from yaodian.cli.inputs import Inputs
from yaodian.cli.outputs import Output, Record, Workers, check_model_destination, with_document
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.evaluation import categories as evaluation

log = logging.getLogger("yaodian")

Explain = Annotated[bool, typer.Option("--explain", help="Show the words behind each answer.")]


def _file(meaning: str) -> Any:
    return typer.Option(metavar="FILE", help=meaning, show_default=False)


@dataclass
class TechOptions:
    model: Annotated[Path | None, _file("Your own classifier, with a class 科技 or tech.")] = None
    words: Annotated[Path | None, _file("More technology terms, one a line.")] = None
    threshold: Annotated[
        float, typer.Option(help="The least score that counts. Raise it for fewer false alarms.")
    ] = 0.5

    def detector(self) -> TechDetector:
        model = Classifier.load(self.model) if self.model else None
        return TechDetector(model, self.words or (), self.threshold)


@dataclass
class Classes:
    model: Annotated[Path | None, _file("A model from `train classifier`.")] = None
    taxonomy: Annotated[Path | None, _file("Class names, with parents and terms if any.")] = None

    def classifier(self) -> Classifier:
        if self.model and self.taxonomy:
            raise OptionError("--model and --taxonomy each name the classes; give only one")
        if self.taxonomy:
            return Classifier.from_taxonomy(self.taxonomy)
        return Classifier.load(self.model) if self.model else Classifier.sections()


def tech(
    inputs: Inputs,
    output: Output,
    options: TechOptions,
    cluster: Cluster,
    only: Annotated[bool, typer.Option("--only", help="Write just the technology items.")] = False,
    explain: Explain = False,
    workers: Workers = None,
) -> None:
    """Pick out technology news."""
    detector, threads = options.detector(), cluster.threads(workers)
    is_bare = not only or cluster.shows_documents(output)

    def job(stream: Iterator[Document]) -> Iterator[tuple[Document, Record]]:
        documents, asked = tee(stream)
        verdicts = detector.predict_many(asked, threads, explain=explain)
        return (
            (
                document,
                verdict.to_record() if is_bare else with_document(document, verdict.to_record()),
            )
            for document, verdict in zip(documents, verdicts, strict=True)
            if verdict.tech or not only
        )

    cluster.write(job, inputs, output)


def classify(
    inputs: Inputs,
    output: Output,
    classes: Classes,
    cluster: Cluster,
    explain: Explain = False,
    workers: Workers = None,
) -> None:
    """File each document under a news section, or under your own classes."""
    classifier, threads = classes.classifier(), cluster.threads(workers)

    def job(stream: Iterator[Document]) -> Iterator[tuple[Document, Record]]:
        documents, asked = tee(stream)
        predictions = classifier.predict_many(asked, threads, explain=explain)
        return zip(documents, (found.to_record() for found in predictions), strict=True)

    cluster.write(job, inputs, output)


def topics(
    inputs: Inputs,
    output: Output,
    k: Annotated[
        int | None, typer.Option("-k", help="How many topics.", show_default="found from the data")
    ] = None,
    summary: Annotated[
        bool | None,
        typer.Option(
            "--summary/--per-document",
            help="One row for each topic, or each document with its topic as `label`.",
            show_default="a summary on a terminal",
        ),
    ] = None,
    workers: Workers = None,
) -> None:
    """Group unlabelled documents into named topics, ready to edit and train on."""
    documents = list(inputs.documents())
    found = find_topics(documents, k, workers)
    if not (_is_terminal(output) if summary is None else summary):
        output.write_results(_labelled_by_topic(documents, found, output), inputs)
        return
    records = ({"topic": number, **topic.to_record()} for number, topic in enumerate(found, 1))
    if _is_terminal(output):
        records = ({name: record[name] for name in record if name != "ids"} for record in records)
    output.write_records(records, inputs)


def train(
    inputs: Inputs,
    output: Output,
    model: Annotated[Path, _file("Where to save the model.")],
    method: Annotated[
        Literal["linear", "centroid"], typer.Option(help="centroid is the published method.")
    ] = "linear",
    feature_threshold: Annotated[
        float | None, typer.Option(help="centroid: drop weights below this.", show_default="1e-05")
    ] = None,
    workers: Workers = None,
) -> None:
    """Train a classifier on documents that have a `label`, which may be `parent/child`."""
    output.check_not_among(inputs)
    check_model_destination(model, "classifier", inputs)
    classifier = Classifier.train(
        inputs.documents(truth="label"),
        method,
        feature_threshold=feature_threshold,
        workers=workers,
    )
    classifier.save(model)
    log.info("saved a %s model of %d classes as %s", method, len(classifier.labels), model)
    if not classifier.held_out:
        log.warning("no class has two documents, so none could be held out to measure accuracy")
        return
    held_out = evaluation.score_pairs(classifier.held_out)
    record = held_out.summary()
    confused = [
        {"label": f"{truth} → {guess or 'no answer'}", "count": count}
        for truth, guess, count in held_out.most_confused()
    ]
    report = {"held_out": record.pop("documents"), **record, "most_confused": confused}
    output.write_records([report], inputs)


def update(
    inputs: Inputs,
    model: Annotated[Path, _file("The model to teach. It is replaced in one step.")],
    taxonomy: Annotated[Path | None, _file("Start a new model from this taxonomy.")] = None,
    sections: Annotated[
        bool, typer.Option("--sections", help="Start a new model from the built-in sections.")
    ] = False,
    self_train: Annotated[
        bool,
        typer.Option(
            "--self-train", help="Also learn the model's own guesses for unlabelled documents."
        ),
    ] = False,
    workers: Workers = None,
) -> None:
    """Teach a classifier from corrected documents, new classes too."""
    check_model_destination(model, "classifier", inputs)
    if taxonomy and sections:
        raise OptionError("--taxonomy and --sections each start a model; give only one")
    is_new = taxonomy or sections
    if is_new and model.exists():
        raise OptionError(f"{model} exists; drop --taxonomy or --sections to go on teaching it")
    classifier = Classes(None if is_new else model, taxonomy).classifier()
    known = len(classifier.labels)
    classifier.update(inputs.documents(truth="label"), self_train=self_train, workers=workers)
    classifier.save(model)
    added = classifier.labels[known:]
    log.info("updated %s%s", model, f"; new classes: {', '.join(added[:20])}" if added else "")


def evaluate_classify(
    inputs: Inputs, output: Output, classes: Classes, workers: Workers = None
) -> None:
    """Score a classifier against the documents' own labels."""
    documents = inputs.documents(truth="label")
    result = evaluation.evaluate_classifier(classes.classifier(), documents, workers)
    _write_scores(result.summary(), result, output, inputs)


def evaluate_tech(
    inputs: Inputs, output: Output, options: TechOptions, workers: Workers = None
) -> None:
    """Score the technology filter against the documents' own labels."""
    result = evaluation.evaluate_tech(options.detector(), inputs.documents(truth="label"), workers)
    _write_scores(result.summary() | evaluation.tech_rates(result), result, output, inputs)


def _write_scores(
    summary: Record, result: evaluation.Evaluation, output: Output, inputs: Inputs
) -> None:
    classes = [score.to_record() for score in result.classes]
    for records in ([summary], classes) if _is_terminal(output) else ([summary, *classes],):
        output.write_records(records, inputs)


def _labelled_by_topic(
    documents: list[Document], found: list[Topic], output: Output
) -> Iterator[tuple[Document, Record]]:
    is_bare = shows_documents(output)
    numbers = {at: number for number, topic in enumerate(found, 1) for at in topic.members}
    for at, document in enumerate(documents):
        number = numbers.get(at)
        name = found[number - 1].name if number else None
        record = {"id": document.id, "label": name, "topic": number}
        yield document, record if is_bare else with_document(document, record)


def _is_terminal(output: Output) -> bool:
    return output.output is None and sys.stdout.isatty()
