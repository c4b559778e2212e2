"""Body, headline and date on saved news pages, beside trafilatura alone."""

import json
import re
from collections import Counter
from pathlib import Path

from benchmarks.harness import SHARED, print_table
from yaodian.formats import decode, read_page


def body_f1(found: str, wanted: str) -> float:
    """F1 over 4-grams of letters and digits."""
    texts = (re.sub(r"[\W_]", "", text) for text in (found, wanted))
    ours, theirs = (Counter(text[at : at + 4] for at in range(len(text) - 3)) for text in texts)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def with_yaodian(data: bytes) -> tuple[str, str, str]:
    page = read_page(data)
    return page.text, page.title, str(page.time)[:10]


def with_trafilatura(data: bytes) -> tuple[str, str, str]:
    from trafilatura import bare_extraction

    page = bare_extraction(decode(data), favor_precision=True, with_metadata=True)
    return (page.text, page.title, page.date) if page else ("", "", "")


def score(folder: Path, extract) -> tuple[int, int, int, float]:
    """How many pages have a good body, the exact title and the right date; and the mean F1."""
    pages = list(map(json.loads, (folder / "expected.jsonl").read_bytes().splitlines()))
    f1s, titles, dates = [], 0, 0
    for page in pages:
        text, title, day = extract((folder / page["file"]).read_bytes())
        f1s.append(body_f1(text, page["text"]))
        titles += title == page["title"]
        dates += day == page["date"]
    return sum(f1 >= 0.9 for f1 in f1s), titles, dates, round(sum(f1s) / len(f1s), 3)


if __name__ == "__main__":
    tools = {"Yaodian": with_yaodian, "trafilatura alone": with_trafilatura}
    print_table(
        ["tool", "body F1 ≥ 0.9", "exact title", "right date", "mean body F1"],
        [[name, *score(SHARED / "data/pages", extract)] for name, extract in tools.items()],
    )
