"""A Markdown file: its front matter, its heading, and its text without the markup."""

import re
from typing import Any

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"^(\w[\w-]*):[ \t]*(.*)((?:\n[ \t]*- .*)*)", re.MULTILINE)


def markdown_row(source: str) -> dict[str, Any]:
    """A row with a `text`, and whatever `name: value` lines the front matter has."""
    from markdown_it import MarkdownIt

    row: dict[str, Any] = {}
    if (front := _FRONT_MATTER.match(source)) and (entries := _ENTRY.findall(front[1])):
        source = source[front.end() :]
        for name, value, items in entries:
            listed = [item.strip("\"' ") for item in re.findall("- (.*)", items)]
            row[name] = listed or value.strip().strip("\"'")
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    lines = [text for token in tokens if (text := _plain(token).strip())]
    if lines and tokens[0].tag == "h1" and row.setdefault("title", lines[0]) == lines[0]:
        del lines[0]
    return row | {"text": "\n".join(lines)}


def _plain(token: Any) -> str:
    if token.type == "inline":
        return "".join(map(_plain, token.children))
    if token.type == "html_block":
        return re.sub(r"<[^<>]*>", "", token.content)
    if token.type.endswith("break"):
        return "\n"
    if token.type == "text":  # Bold beside Chinese punctuation is not bold to CommonMark.
        return str(token.content).replace("**", "")
    return str(token.content) if token.type in ("code_inline", "code_block", "fence") else ""
