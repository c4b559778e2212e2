"""A saved or fetched web page."""

from yaodian.document import Document
from yaodian.formats.decoding import decode


def read_page(data: bytes, url: str | None = None, *, encoding: str | None = None) -> Document:
    """The headline, body, time and keywords of an HTML page."""
    import trafilatura

    text = trafilatura.extract(decode(data, encoding), favor_precision=True)
    return Document(id=url or "", url=url, text=text or "")
