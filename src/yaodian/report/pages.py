"""Pages that carry their own styles, scripts and data, under a policy that allows nothing else."""

import base64
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from yaodian.formats import json_line

ASSETS = Path(__file__).parent / "assets"
_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


class Page(NamedTuple):
    html: bytes
    policy: str  # Its Content-Security-Policy, which is in the page too.


def render_page(
    template: str,
    entry: Path,
    data: Mapping[str, Any],
    *,
    calls_its_server: bool = False,
) -> Page:
    """The page gets the shared styles, and those beside its `entry` script."""
    import jinja2

    folders = dict.fromkeys((ASSETS, entry.parent))
    styles = (path for folder in folders for path in sorted(folder.glob("styles/*.css")))
    scripts = _scripts(entry)
    style = "\n".join(path.read_text("utf-8") for path in styles)
    rules = [
        "default-src 'none'",
        f"script-src {' '.join(map(_fingerprint, scripts))}",
        f"style-src {_fingerprint(style)}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
        *(["connect-src 'self'"] if calls_its_server else []),
    ]
    policy = "; ".join(rules)
    templates = jinja2.Environment(loader=jinja2.PackageLoader("yaodian.report"), autoescape=True)
    html = templates.get_template(template).render(
        policy=policy, style=style, scripts=scripts, data=data, data_json=embedded(data).decode()
    )
    return Page(html.encode(errors="replace"), policy)


def embedded(value: Any) -> bytes:
    """JSON that cannot end the script element that holds it."""
    return json_line(value).replace(b"<", b"\\u003c")


def _scripts(entry: Path) -> list[str]:
    """The vendored libraries, then our own modules joined into one.

    A single file cannot import, so the modules share one scope: their top-level names must differ.
    """
    libraries: dict[Path, str] = {}
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text("utf-8")
        if path.parent.name == "vendor":
            libraries[path] = source
            return
        for name in _IMPORT.findall(source):
            if (needed := (path.parent / name).resolve()) not in modules:
                add(needed)
        modules[path] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return [*libraries.values(), "\n".join(modules.values())]


def _fingerprint(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
