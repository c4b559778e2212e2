"""Bytes to text."""

import codecs
import io
import re
from typing import IO

from yaodian.errors import InputError, OptionError

SAMPLE_BYTES = 200_000
_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5",
    "cp1252",
)
# Only the start is sampled, so ASCII means UTF-8. People say GBK or GB2312 for any of the three.
_SUPERSETS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "gb2312": "gb18030", "gbk": "gb18030"}
# Windows-1252 decodes nearly any bytes. These would come out as â€™, Ã© or ðŸ, which nobody types.
_ONLY_IN_UTF8 = re.compile(rb"\xe2[\x80\x82\x84]|[\xc2\xc3][\xa0-\xbf]|\xf0\x9f")


def encoding_of(sample: bytes, encoding: str | None = None) -> str:
    """The codec for data that starts with `sample`; the user's `encoding` wins."""
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            sample, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
        )["encoding"]
        if encoding == "cp1252" and _ONLY_IN_UTF8.search(sample):
            raise InputError(
                "this is UTF-8 mixed with other bytes; repair the file, or give --encoding"
            )
    if encoding is None:
        raise InputError(
            "this is binary data, or text in an unusual encoding; if it is text, give --encoding"
        )
    try:
        "".encode(encoding)
    except LookupError:
        raise OptionError(
            f"there is no encoding {encoding!r}; try utf-8, utf-16, gb18030 or big5"
        ) from None
    codec = codecs.lookup(encoding).name
    return _SUPERSETS.get(codec, codec)


def undecodable(encoding: str) -> InputError:
    return InputError(
        f"some bytes are not valid {encoding}; give the right --encoding, or repair the file"
    )


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in UTF-8, UTF-16, GBK, Big5 or Windows-1252, without its byte-order mark."""
    encoding = encoding_of(data, encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise undecodable(encoding) from None


def text_stream(stream: IO[bytes], encoding: str, newline: str | None = None) -> IO[str]:
    """Bad bytes become lone surrogates, so that `damage_in` can refuse just their row."""
    errors = "surrogatepass" if encoding.startswith("utf-16") else "surrogateescape"
    return io.TextIOWrapper(
        stream, "utf-8-sig" if encoding == "utf-8" else encoding, errors, newline
    )


def damage_in(text: str, encoding: str) -> InputError | None:
    try:
        text.encode("utf-32")  # The quickest search for a surrogate.
    except UnicodeError:
        return undecodable(encoding)
    return None
