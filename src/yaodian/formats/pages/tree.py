"""Text in a parsed page."""

import re
from collections.abc import Iterator
from typing import Any


def tidy(text: str) -> str:
    return " ".join(text.replace("\u200b", "").split())


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def texts_after(element: Any) -> Iterator[str]:
    for ancestor in (element, *element.iterancestors()):
        yield ancestor.tail or ""
        for sibling in ancestor.itersiblings():
            yield from sibling.itertext()
            yield sibling.tail or ""
