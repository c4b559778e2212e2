"""Class names. `parent/child` is a class under a parent."""

from yaodian.text import fold

SEPARATOR = "/"
MOST_CLASSES = 60_000
TECH = "科技"
OTHER = "其他"
_TECH_NAMES = frozenset({"科技", "科技新闻", "tech", "technology", "sci-tech"})


def tidy(label: str) -> str:
    """Without the stray spaces that a spreadsheet hides, and without empty levels."""
    levels = (" ".join(level.split()) for level in label.split(SEPARATOR))
    return SEPARATOR.join(level for level in levels if level)


def parent_of(label: str) -> str:
    """The empty string for a class at the top."""
    return label.rpartition(SEPARATOR)[0]


def spoken(label: str) -> str:
    """The class's own name, without its parents."""
    return label.rpartition(SEPARATOR)[2]


def is_tech_label(label: str) -> bool:
    """Whether this is 科技, tech or technology at any of its levels."""
    return not _TECH_NAMES.isdisjoint(fold(tidy(label)).split(SEPARATOR))
