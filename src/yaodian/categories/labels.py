"""Class names. `parent/child` is a class under a parent."""

from collections import Counter
from collections.abc import Sequence

from yaodian.text import fold

SEPARATOR = "/"
MOST_CLASSES = 60_000
_TECH_NAMES = frozenset({"科技", "科技新闻", "tech", "technology", "sci-tech"})

# The built-in sections, and the English labels that are taken to mean them.
SECTIONS = {
    "科技": ("tech", "technology", "science"),
    "财经": ("business", "finance", "economy"),
    "时政": ("politics", "world"),
    "社会": ("society", "crime"),
    "体育": ("sport", "sports"),
    "娱乐": ("entertainment",),
    "军事": ("military",),
    "教育": ("education",),
    "健康": ("health",),
    "文化": ("culture",),
    "旅游": ("travel",),
    "汽车": ("cars",),
    "房产": ("property",),
    "家居": ("home",),
    "游戏": ("games",),
    "时尚": ("fashion",),
    "农业": ("farming",),
    "职场": ("careers",),
}


def spellings(labels: Sequence[str], origin: str) -> dict[str, str]:
    """A model's classes by every folded name that means one: its own, its last level if no other
    class has that, and for the built-in sections its English names."""
    leaves = Counter(fold(spoken(label)) for label in labels)
    names = {leaf: label for label in labels if leaves[leaf := fold(spoken(label))] == 1}
    if origin == "sections":
        names |= {name: label for label, english in SECTIONS.items() for name in english}
    return names | {fold(label): label for label in reversed(labels)}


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
