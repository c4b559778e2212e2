"""Polite, bounded HTTP: robots.txt (RFC 9309), a pace for each host, retries and limits."""

import base64
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple, Self, TypeVar

import httpcore
import httpx
from protego import Protego

from yaodian import __version__
from yaodian.batching import map_ahead
from yaodian.errors import InputError, OptionError
from yaodian.library.addresses import Guard, PrivateAddressError, Resolver, resolve
from yaodian.library.routes import Routes

Item = TypeVar("Item")
Result = TypeVar("Result")

AGENT = "Yaodian"
MAX_BYTES = 20 * 2**20
MAX_REDIRECTS = 8
# A host that asks for a longer pause than this is left for the next run.
LONGEST_PAUSE = 60.0
# So is one that lets this many URLs in a row fail.
MOST_FAILURES = 5
THREADS = 8
# A whole reply may take this many time-outs.
_REPLY_TIMEOUTS = 3
_ROBOTS_BYTES = 512 * 2**10
_REDIRECTS = (301, 302, 303, 307, 308)
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)
_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


class FetchError(InputError):
    """A URL gave no page. If the cause is `lasting`, there is no point in trying again soon."""

    def __init__(self, reason: str, lasting: bool = False, status: int | None = None) -> None:
        super().__init__(reason)
        self.lasting, self.status = lasting, status


class UnwantedError(FetchError):
    """Nothing went wrong, but robots.txt forbids the URL, or it is not a page."""


class Reply(NamedTuple):
    url: str  # after redirects, and without any password
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def is_unchanged(self) -> bool:
        return self.status == 304

    @property
    def conditions(self) -> dict[str, str]:
        """The headers that ask for this URL again only if it has changed."""
        names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
        found = {ask: self.headers.get(name, "") for name, ask in names.items()}
        return {ask: value for ask, value in found.items() if value and value.isascii()}


@dataclass
class _Host:
    delay: float
    next_turn: float = 0.0
    failures: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Fetcher:
    """One run's worth of fetching. Threads may share it; each host sees one request at a time.

    Only public addresses are fetched, apart from the hosts in `allow_hosts` or given to `trust`.
    HTTP_PROXY, HTTPS_PROXY and NO_PROXY apply.
    """

    def __init__(
        self,
        *,
        delay: float = 1.0,
        timeout: float = 15.0,
        retries: int = 2,
        max_bytes: int = MAX_BYTES,
        allow_hosts: Iterable[str] = (),
        resolver: Resolver = resolve,
    ) -> None:
        if not (0 <= delay <= 3600 and 0 < timeout <= 3600 and retries >= 0):
            raise OptionError("the delay and time-out must be seconds up to 3600, and not negative")
        self._delay, self._timeout, self._retries = delay, timeout, retries
        self._max_bytes = max_bytes
        self._guard = Guard(resolver)
        self._routes = Routes(self._guard, connections=4 * THREADS)
        self._hosts: dict[str, _Host] = {}
        self._robots: dict[str, Protego | FetchError] = {}
        self._robots_locks: dict[str, threading.Lock] = {}
        self._closing = threading.Event()
        for host in allow_hosts:
            self.trust(host if "://" in host else f"http://{host}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._routes.close()

    def trust(self, url: str) -> None:
        """Allow this URL's host even if it is private. For URLs that the user typed."""
        target = _parsed(url)
        self._guard.allow(target.raw_host.decode(), target.port)

    def get(self, url: str, conditions: Mapping[str, str] | None = None) -> Reply:
        """The page, or an unchanged reply if `conditions` hold. Raises FetchError."""
        return self._follow(_parsed(url), conditions or {}, is_robots=False)

    def _follow(self, url: httpx.URL, conditions: Mapping[str, str], is_robots: bool) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            if not is_robots:
                self._obey_robots(url)
            reply = self._persist(url, conditions)
            if reply.status in _REDIRECTS and "location" in reply.headers:
                url = _parsed(reply.headers["location"], url)
            elif 200 <= reply.status < 300 or (reply.is_unchanged and conditions):
                return reply
            else:
                raise FetchError(_answer(reply.status), reply.status < 500, reply.status)
        raise FetchError(f"it redirects more than {MAX_REDIRECTS} times", lasting=True)

    def _obey_robots(self, url: httpx.URL) -> None:
        origin = f"{url.scheme}://{url.netloc.decode()}"
        with self._robots_locks.setdefault(origin, threading.Lock()):
            if origin not in self._robots:
                self._robots[origin] = self._read_robots(httpx.URL(f"{origin}/robots.txt"))
        rules = self._robots[origin]
        if isinstance(rules, FetchError):
            raise FetchError(str(rules))
        if not rules.can_fetch(str(url), AGENT):
            raise UnwantedError("the site's robots.txt forbids fetching it")

    def _read_robots(self, url: httpx.URL) -> Protego | FetchError:
        """No robots.txt allows everything. One that cannot be reached allows nothing."""
        try:
            body = self._follow(url, {}, is_robots=True).body
        except FetchError as error:
            if not error.lasting:
                return FetchError(f"for robots.txt, {error}") if error.status else error
            body = b""
        rules = Protego.parse(body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
        host, pause = self._host(url), rules.crawl_delay(AGENT) or 0
        if pause > host.delay:
            host.delay, host.next_turn = pause, time.monotonic() + pause
        return rules

    def _host(self, url: httpx.URL) -> _Host:
        return self._hosts.setdefault(url.netloc.decode(), _Host(self._delay))

    def _persist(self, url: httpx.URL, conditions: Mapping[str, str]) -> Reply:
        host = self._host(url)
        with host.lock:
            for attempt in range(self._retries + 1):
                self._await_turn(host)
                pause = host.delay
                try:
                    reply = self._request(url, conditions)
                    if reply.status not in _WORTH_RETRYING:
                        host.failures = 0
                        return reply
                    failure = FetchError(_answer(reply.status), status=reply.status)
                    pause = max(self._back_off(attempt), pause, _retry_after(reply.headers))
                except (httpcore.TimeoutException, TimeoutError):
                    failure = FetchError("the server took too long; raise --timeout or try later")
                    break
                except httpcore.ProxyError as error:
                    failure = FetchError(f"the proxy gave no page: {error}")
                    break
                except (httpcore.NetworkError, httpcore.ProtocolError, OSError) as error:
                    failure = FetchError(f"the connection failed ({error}); check it or try later")
                    pause = max(self._back_off(attempt), pause)
                finally:
                    host.next_turn = time.monotonic() + pause
            host.failures += 1
            raise failure

    def _back_off(self, attempt: int) -> float:
        return min(self._delay * 2.0**attempt, LONGEST_PAUSE)

    def _await_turn(self, host: _Host) -> None:
        wait = host.next_turn - time.monotonic()
        if wait > max(LONGEST_PAUSE, self._delay):
            raise FetchError(f"the site asks for a pause of {wait:,.0f} seconds; try later")
        if host.failures >= MOST_FAILURES:
            raise FetchError(f"{MOST_FAILURES} URLs of this site failed in a row; try later")
        if self._closing.wait(max(wait, 0)):
            raise FetchError("the run was stopped")

    def _request(self, url: httpx.URL, conditions: Mapping[str, str]) -> Reply:
        headers = {
            "Host": url.netloc.decode(),
            "User-Agent": f"{AGENT}/{__version__}",
            "Accept": "*/*",
            "Accept-Encoding": "gzip",
            **conditions,
        }
        if url.userinfo:
            secret = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
            headers["Authorization"] = f"Basic {secret}"
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        timeouts = dict.fromkeys(("connect", "read", "write", "pool"), self._timeout)
        self._guard.start_request(_REPLY_TIMEOUTS * self._timeout)
        try:
            with self._routes.pool_for(url).stream(
                "GET", target, headers=list(headers.items()), extensions={"timeout": timeouts}
            ) as response:
                if response.status == 407:
                    raise httpcore.ProxyError("it wants a name and password in HTTP_PROXY")
                received = httpx.Headers(response.headers)
                body = self._body(response, received) if 200 <= response.status < 300 else b""
        except PrivateAddressError:
            raise FetchError(
                f"{url.netloc.decode()} is a private address that you did not name; "
                "if you trust it, give it with --allow-host"
            ) from None
        except UnicodeError:
            raise FetchError("this is not a valid host name", lasting=True) from None
        return Reply(
            str(url.copy_with(userinfo=b"", fragment=None)), response.status, received, body
        )

    def _body(self, response: Any, headers: httpx.Headers) -> bytes:
        kind = headers.get("content-type", "").lower()
        if kind.startswith(_MEDIA):
            raise UnwantedError(f"this is {kind:.40}, not a page", lasting=True)
        body = bytearray()
        for chunk in response.iter_stream():
            body += chunk
            self._check_size(body)
        # Once for the transfer, and once more for a sitemap.xml.gz.
        return self._unzipped(self._unzipped(bytes(body)))

    def _unzipped(self, body: bytes) -> bytes:
        if not body.startswith(b"\x1f\x8b"):
            return body
        unzipper = zlib.decompressobj(zlib.MAX_WBITS | 16)
        try:
            body = unzipper.decompress(body, self._max_bytes + 1)
        except zlib.error:
            raise FetchError("the reply is damaged; try later") from None
        self._check_size(body)
        if not unzipper.eof:
            raise FetchError("the reply was cut short; try later")
        return body

    def _check_size(self, body: bytes | bytearray) -> None:
        if len(body) > self._max_bytes:
            limit = f"{self._max_bytes / 2**20:.3g} MB"
            raise FetchError(f"the reply is over {limit}, the limit for a page", lasting=True)


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, a few items at once, so that one slow host does not hold up the others."""
    return map_ahead(work, items, THREADS, ahead=4 * THREADS)


def _parsed(url: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        parsed = base.join(url.strip()) if base else httpx.URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and 0 < (parsed.port or 80) < 2**16:
            return parsed
    except (httpx.InvalidURL, ValueError):
        pass
    what = f"it redirects to {url!r:.80}, which" if base else "this"
    raise FetchError(f"{what} is not a valid http or https URL", lasting=True)


def _answer(status: int) -> str:
    return f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()


def _retry_after(headers: httpx.Headers) -> float:
    value = headers.get("retry-after", "").strip()
    try:
        date = parsedate_tz(value)
        return mktime_tz(date) - time.time() if date else float(int(value))
    except (ValueError, OverflowError):
        return 0.0
