"""When two spellings of a URL mean one page."""

import re
from urllib.parse import quote, urlsplit

_WEB_URL = re.compile(r"\s*https?://", re.IGNORECASE)
_TRACKING = re.compile(r"(?:utm_\w+|spm|fbclid|gclid|mc_cid|mc_eid|at_medium|at_campaign)(?:=|$)")


def is_url(source: object) -> bool:
    return isinstance(source, str) and bool(_WEB_URL.match(source))


def address_of(url: str) -> str:
    """The URL without what never changes the page: scheme, www, anchor and tracking codes."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    host = re.sub(r"^(?:.*@)?(?:www\.)?|:(?:80|443)$", "", parts.netloc.lower())
    # In a page that scripts draw, #/a and #/b are different articles.
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    rest = (parts.path or "/") + (f"?{query}" if query else "") + route
    return host + quote(rest, safe="%/:?#[]@!$&'()*+,;=", errors="replace")


def host_of(url: str | None) -> str:
    """Without www or a port; empty if there is none."""
    return re.split("[/:]", address_of(url))[0] if url and is_url(url) else ""


def is_front_page(url: str) -> bool:
    return bool(re.fullmatch(r"[^/]*/(?:index\.\w+)?", address_of(url)))
