"""Build the table that folds each code point and gives its kind, from Unicode and OpenCC."""

import unicodedata

import numpy as np
import opencc

from yaodian.modelfile import save_model
from yaodian.text import tags
from yaodian.text.characters import TABLE_FILE

# OpenCC converts these by context. Folding them always, in the dictionary too, keeps the two
# scripts equal without context.
CONTEXT_BOUND = dict(
    zip(
        "著乾瞭藉覆徵妳牠夥彷彿麽祇傢揹甦薰钜甯伕𫫇",
        "着干了借复征你它伙仿佛么只家背苏熏巨宁夫恶",
        strict=True,
    )
)
LOOKALIKES = {"'": "’‘ʼ", '"': "“”「」『』„", "-": "‐‑", "·": "•・‧･∙", "。": "｡"}
PUNCTUATION = {
    tags.LINE_END: "\n\r\v\x85\u2028\u2029",
    tags.SENTENCE_END: ".。!?…",
    tags.CLAUSE_END: ",;\f",
    tags.QUOTE: "\"'#",
    tags.PAUSE: "丨",  # a Han character, but in practice a bar between two headings
    tags.LINK: "-·",
    tags.UNIT: "%‰‱°℃℉™®℠",
}


def fold_char(char: str, converters: list[opencc.OpenCC]) -> str:
    for plain, others in LOOKALIKES.items():
        if char in others:
            return plain
    # ① and ² would become digits, and glue themselves to the word before.
    if unicodedata.category(char) != "No":
        normal = unicodedata.normalize("NFKC", char).lower()
        char = normal if len(normal) == 1 else char
    if is_han(char):
        for converter in converters * 2:
            char = converter.convert(CONTEXT_BOUND.get(char, char))
    return char


def is_han(char: str) -> bool:
    code = ord(char)
    return 0x3400 <= code <= 0x4DBF or 0x4E00 <= code <= 0x9FFF or 0x20000 <= code <= 0x323AF


def kind_of(char: str, folded: str) -> int:
    for kind, members in PUNCTUATION.items():
        if folded in members:
            return kind
    category = unicodedata.category(folded)
    if is_han(folded) or folded in "〇々":
        return tags.HAN
    if folded.isspace():
        return tags.SPACE
    if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(folded, ""):
        return tags.INVISIBLE
    if category == "Nd":
        return tags.DIGIT
    if category[0] == "L" or category in ("Mn", "Mc", "Nl"):
        return tags.UPPER if char.isupper() else tags.LOWER
    if category in ("Ps", "Pe", "Pi", "Pf"):
        return tags.QUOTE
    return tags.UNIT if 0x3380 <= ord(folded) <= 0x33DF else tags.PAUSE


def main() -> None:
    converters = [opencc.OpenCC(name) for name in ("t2s", "tw2s", "hk2s")]
    chars = list(map(chr, range(0x110000)))
    folded = [fold_char(char, converters) for char in chars]
    codes = np.array(list(map(ord, folded)), np.uint32)
    kinds = np.array(list(map(kind_of, chars, folded)), np.uint8)
    changed = np.flatnonzero(codes != np.arange(len(codes))).astype(np.uint32)
    run_start = np.flatnonzero(np.diff(kinds, prepend=np.uint8(255)))
    arrays = {
        "changed": changed,
        "folded": codes[changed],
        "run_kind": kinds[run_start],
        "run_length": np.diff(run_start, append=len(kinds)),
    }
    save_model(TABLE_FILE, "character table", 1, arrays, {"unicode": unicodedata.unidata_version})


if __name__ == "__main__":
    main()
