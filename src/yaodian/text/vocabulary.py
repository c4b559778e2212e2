"""One user's words, stop words and synonyms, ready for matching."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import category

import numpy as np

from yaodian.errors import OptionError
from yaodian.formats import read_entries
from yaodian.kernels import Bools, Keys
from yaodian.text.tags import ALL_CAPITALS, PLURAL
from yaodian.text.trie import Trie, build_trie

WordList = Iterable[str] | os.PathLike[str]
Groups = Iterable[str | Sequence[str]] | Mapping[str, Sequence[str]] | os.PathLike[str]

LONGEST_ENTRY = 200
MOST_ENTRIES = 2_000_000
_JIEBA_LINE = re.compile(r"(?P<word>.+?)(?P<frequency>\s+[0-9]+)?(?P<tag>\s+[a-z]{1,4})?")
# The tags that no Latin name would end in, as "vitamin d" ends in the tag of an adverb.
_NOUN_TAGS = frozenset({"n", "nr", "nrt", "ns", "nt", "nz", "vn", "eng"})
_HAN = re.compile("[\u3400-\u9fff]")
_SEPARATOR = re.compile("[,，、;；\t]")


class Vocabulary(NamedTuple):
    words: Trie
    # For each word, the key and scale that stand for it: those of its group's preferred name.
    key: Keys
    scale: Keys
    in_capitals: Bools
    stop: Trie
    # The stop word "changes" must not take "change" with it, though "drone" takes "drones".
    stop_is_plural: Bools


def word_list(entries: WordList, option: str) -> list[str]:
    """The entries of a list or a file, with the word alone added for each of jieba's lines."""
    words = []
    for entry in _lines(entries, option):
        if not (entry := _checked(entry, option)):
            continue
        # "Mate 60" and "vitamin d" look like jieba's lines, so the whole line counts too.
        words.append(entry)
        line = _JIEBA_LINE.fullmatch(entry) if " " in entry else None
        if line and _is_jieba_line(line):
            words.append(line["word"])
        # 你好，李焕英 is one name, but a longer row is a list typed on one line.
        if len(parts := _SEPARATOR.split(entry)) > 2 or (option == "stop" and ", " not in entry):
            words += [word for part in parts if (word := part.strip()) not in ("", entry)]
    return words


def _is_jieba_line(line: re.Match[str]) -> bool:
    tag = (line["tag"] or "").strip()
    return bool((line["frequency"] and tag) or tag in _NOUN_TAGS or _HAN.search(line["word"]))


def name_groups(groups: Groups, option: str) -> list[list[str]]:
    """Groups of names, the preferred one first, from lines, sequences or a mapping."""
    if isinstance(groups, Mapping):
        groups = [
            [name, *([others] if isinstance(others, str) else others)]
            for name, others in groups.items()
        ]
    split = (_SEPARATOR.split(g) if isinstance(g, str) else g for g in _lines(groups, option))
    named = ([name for raw in group if (name := _checked(raw, option))] for group in split)
    return [[*group, *_without_hashes(group)] for group in named if group]


def under_house_names(synonyms: list[list[str]], tags: list[list[str]]) -> list[list[str]]:
    """The synonyms, with a tag's house name put first in each group that shares a name with it."""
    if not synonyms or not tags:
        return synonyms
    house_name = {
        key: group[0] for group, keys in zip(tags, _keys(tags), strict=True) for key in keys
    }
    return [
        [house_name[key] for key in keys if key in house_name][:1] + group
        for group, keys in zip(synonyms, _keys(synonyms), strict=True)
    ]


def _keys(groups: Sequence[Sequence[str]]) -> list[list[int]]:
    keys = iter(build_trie([name for group in groups for name in group])[1].key.tolist())
    return [list(islice(keys, len(group))) for group in groups]


def _without_hashes(names: list[str]) -> list[str]:
    """A name that is listed as a hashtag is also found as plain words."""
    return [bare for name in names if name.startswith("#") and (bare := name.strip("# "))]


def _lines(
    entries: Iterable[str | Sequence[str]] | os.PathLike[str], option: str
) -> list[str | Sequence[str]]:
    if isinstance(entries, str):
        raise OptionError(f"{option} takes a list of entries or a pathlib.Path, not one string")
    lines = list(read_entries(entries) if isinstance(entries, os.PathLike) else entries)
    if len(lines) > MOST_ENTRIES:
        raise OptionError(f"{option} has more than {MOST_ENTRIES:,} entries, the limit; shorten it")
    return lines


def _checked(entry: object, option: str) -> str:
    if not isinstance(entry, str):
        raise OptionError(f"{option} takes strings, not {entry!r}")
    if len(entry) > LONGEST_ENTRY:
        raise OptionError(
            f"an entry in {option} has {len(entry):,} characters and the limit is "
            f"{LONGEST_ENTRY}; put one entry on each line"
        )
    entry = " ".join(entry.split())
    # Zero-width characters alone are an empty cell, and would give unrelated groups one key.
    is_blank = not entry.isprintable() and all(category(c) in ("Cf", "Zs") for c in entry)
    return "" if is_blank else entry


def build_vocabulary(
    words: Sequence[str], stop: Sequence[str], groups: Sequence[Sequence[str]]
) -> tuple[Vocabulary, dict[int, str]]:
    """Also gives each group's preferred name by its key."""
    names = [name for group in groups for name in group]
    trie, entries = build_trie([*names, *words])
    keys = entries.key.tolist()
    stands_for = np.arange(len(keys))
    preferred: dict[int, str] = {}
    group_of: dict[int, str] = {}
    first = 0
    for group in groups:
        stands_for[first : first + len(group)] = first
        head = preferred.setdefault(keys[first], group[0])
        for name, key in zip(group, keys[first : first + len(group)], strict=True):
            if group_of.setdefault(key, head) != head:
                raise OptionError(
                    f"{name!r} is listed under both {group_of[key]!r} and {head!r}; keep it in one"
                )
        first += len(group)
    if stop and groups:
        # Otherwise a stop word would come back as the preferred name of its synonyms.
        stopped = {preferred.get(key) for key in _keys([stop])[0]}
        named = zip(names, keys, strict=False)
        stop = [*stop, *(name for name, key in named if group_of[key] in stopped)]
    # Shorter entries go first, so that a listed singular wins over its listed plural.
    stop_trie, stops = build_trie(sorted(stop, key=len))
    key, scale = entries.key[stands_for], entries.scale[stands_for]
    in_capitals = entries.flags & ALL_CAPITALS != 0
    stop_is_plural = stops.flags & PLURAL != 0
    return Vocabulary(trie, key, scale, in_capitals, stop_trie, stop_is_plural), preferred
