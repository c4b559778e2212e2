"""yaodian events, and yaodian evaluate events"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

import typer

from yaodian.cli.cluster import Cluster, shows_documents
from yaodian.cli.inputs import Inputs
from yaodian.cli.keywords import WordLists
from yaodian.cli.outputs import Output, Record, Workers, with_document
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.events import Event, Order, Paper, find_events, in_order
from yaodian.events.timeline import name_unread_times
from yaodian.keywords import KeywordExtractor


def _paper_option(text: str, default: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names,
        help=text,
        show_default=default,
        metavar=metavar,
        rich_help_panel="With --method paper",
    )


@dataclass
class Grouping:
    method: Annotated[Literal["auto", "paper"], typer.Option(help="How posts are grouped.")] = (
        "auto"
    )
    granularity: Annotated[
        float,
        typer.Option(help="Above 1 for more and smaller events, below 1 for fewer and larger."),
    ] = 1.0
    by: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="Keep posts apart by a field, such as author."),
    ] = None
    tag_weight: Annotated[float | None, _paper_option("A word's weight in a hashtag.", "2")] = None
    link_weight: Annotated[
        float | None, _paper_option("A word's weight in a link's title.", "1.5")
    ] = None
    engagement_weights: Annotated[
        tuple[float, float, float] | None,
        _paper_option("Shares of influence.", "0.35 0.35 0.3", metavar="COMMENTS LIKES REPOSTS"),
    ] = None
    similarity_weights: Annotated[
        tuple[float, float, float] | None,
        _paper_option("Shares of similarity.", "0.4 0.3 0.3", metavar="TAGS LINKS BODY"),
    ] = None
    k: Annotated[int | None, _paper_option("The most centres to keep.", "from the data", "-k")] = (
        None
    )
    period_days: Annotated[float | None, _paper_option("A period's length.", "from the data")] = (
        None
    )
    time_limit_days: Annotated[
        float | None, _paper_option("The farthest a post may be from its centre.", "from the data")
    ] = None

    def options(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name, None) for field in fields(Paper)}
        given = {name: value for name, value in values.items() if value is not None}
        if given and self.method != "paper":
            name = next(iter(given)).replace("_", "-")
            raise OptionError(f"{'-' if name == 'k' else '--'}{name} is for --method paper only")
        method = Paper(**given) if self.method == "paper" else self.method
        return {"method": method, "granularity": self.granularity, "by": self.by}


def events(
    inputs: Inputs,
    output: Output,
    grouping: Grouping,
    lists: WordLists,
    cluster: Cluster,
    sort: Annotated[Order, typer.Option(help="Oldest first, or most important first.")] = "time",
    min_posts: Annotated[
        int, typer.Option(min=1, help="List only events with this many posts.")
    ] = 1,
    per_post: Annotated[
        bool, typer.Option("--per-post", help="Give the posts back, each with its event.")
    ] = False,
    fetch_titles: Annotated[
        bool,
        typer.Option("--fetch-titles", help="Fetch the titles of the pages that posts link to."),
    ] = False,
    workers: Workers = None,
) -> None:
    """Turn posts or news into a dated list of what happened."""
    if per_post and min_posts > 1:
        raise OptionError(
            "--per-post gives every post back; drop --min-posts and filter on event_posts"
        )
    options, workers = grouping.options(), cluster.threads(workers)
    extractor = KeywordExtractor(workers=workers, **lists.given())

    def find(posts: Iterable[Document], by: str | None) -> list[Event]:
        posts = name_unread_times(posts)
        if fetch_titles:
            from yaodian.library import fill_link_titles

            posts = fill_link_titles(posts)
        chosen: dict[str, Any] = options | {"by": by}
        return find_events(posts, extractor=extractor, workers=workers, **chosen)

    with cluster.events(find, grouping.by, inputs, output, per_post) as found:
        if per_post:
            output.write_results(_in_input_order(found, shows_documents(output)), inputs)
        else:
            listed = in_order((event for event in found if len(event.posts) >= min_posts), sort)
            output.write_records((event.to_record() for event in listed), inputs)


def _in_input_order(found: Iterable[Event], is_bare: bool) -> Iterator[tuple[Document, Record]]:
    places = {
        at: (post, event)
        for event in found
        for at, post in zip(event.positions, event.posts, strict=True)
    }
    for post, event in map(places.__getitem__, range(len(places))):
        record = {
            "id": post.id,
            "event": event.event,
            "event_title": event.title,
            "event_posts": len(event.posts),
        }
        yield post, record if is_bare else with_document(post, record)


def evaluate(
    inputs: Inputs, output: Output, grouping: Grouping, lists: WordLists, workers: Workers = None
) -> None:
    """Score the grouping against each post's `event` field."""
    from yaodian.evaluation.events import evaluate_events

    options = grouping.options() | {"analyzer": KeywordExtractor(**lists.given()).analyzer}
    scores = evaluate_events(inputs.documents(name_odd_cells=True), workers=workers, **options)
    output.write_records([scores.to_record()], inputs)
