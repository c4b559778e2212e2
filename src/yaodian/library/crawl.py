"""From the URLs that the user gave to the articles that the library lacks."""

import json
import logging
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.formats import Reader, decode, parse_time, read_page
from yaodian.formats.feeds import Item
from yaodian.library.fetching import Fetcher, FetchError, Reply, UnwantedError, side_by_side
from yaodian.library.intake import Intake
from yaodian.library.layout import Layout
from yaodian.library.listings import Listing, read_xml_listing
from yaodian.library.urls import address_of, host_of, is_front_page

log = logging.getLogger("yaodian")

PageKind = Literal["auto", "article", "list"]

MOST_SITEMAPS = 50
# How long a link is left alone after a lasting failure, and after it turned out to be no article.
_FAILED_REST = 6 * 3600
_UNWANTED_REST = 30 * 24 * 3600
_PAGES_PER_COMMIT = 20


class _Visit(NamedTuple):
    url: str
    document: Document | None = None
    error: InputError | None = None
    rest: float = 0.0

    @property
    def note(self) -> tuple[object, ...]:
        """A row of the table `visits`."""
        page = self.document or Document()
        leads_to, published = page.url and address_of(page.url), page.time and page.time.timestamp()
        return address_of(self.url), leads_to, published, time.time() + self.rest


@dataclass
class _Found:
    """What one of the user's URLs led to."""

    url: str
    visits: list[_Visit] = field(default_factory=list)
    leads: list[tuple[Item, bool]] = field(default_factory=list)  # and whether a feed gave each
    known: int = 0


@dataclass
class Crawl:
    intake: Intake
    fetcher: Fetcher
    reader: Reader  # for its period, time zone and encoding
    max_pages: int
    page: PageKind = "auto"

    def run(self, urls: Sequence[str]) -> None:
        for url in urls:
            try:
                self.fetcher.trust(url)
            except FetchError:
                continue  # Fetching it will say the same, in its turn.
        by_host = defaultdict(list)
        taken = set()
        for found in side_by_side(self._open, dict.fromkeys(urls)):
            self.intake.known += found.known
            self._keep(found.visits)
            for lead, is_from_feed in self._within_limit(found):
                if (address := address_of(lead.url)) not in taken:
                    taken.add(address)
                    by_host[host_of(lead.url)].append((lead, is_from_feed))
        if taken:
            log.info("fetching %d new pages", len(taken))
        # Hosts take turns, so that one is fetched from while the others rest.
        leads = filter(None, chain.from_iterable(zip_longest(*by_host.values())))
        visits = []
        try:
            for visit in side_by_side(lambda job: self._visit(*job), leads):
                visits.append(visit)
                if len(visits) == _PAGES_PER_COMMIT:
                    ready, visits = visits, []
                    self._keep(ready)
        finally:
            self._keep(visits)

    def _within_limit(self, found: _Found) -> list[tuple[Item, bool]]:
        if len(found.leads) > self.max_pages:
            log.warning(
                "%s lists %d new pages; fetching %d. Run again for more, or raise --max-pages",
                *(_shown(found.url), len(found.leads), self.max_pages),
            )
        return found.leads[: self.max_pages]

    def _open(self, url: str) -> _Found:
        found = _Found(url)
        is_listing = self.page == "list" or (self.page == "auto" and self._has_listing(url))
        if not is_listing and self._is_settled(url, is_named=True):
            found.known += 1
        else:
            self._list(url, found, is_named=True)
        return found

    def _has_listing(self, url: str) -> bool:
        query = "SELECT 1 FROM listings WHERE address = ?"
        return bool(self.intake.database.rows(query, address_of(url)))

    def _list(self, url: str, found: _Found, is_named: bool) -> None:
        try:
            listing = self._read(url, is_named)
        except InputError as error:
            found.visits.append(_Visit(url, error=error))
            return
        if isinstance(listing, Document):
            found.visits.append(_Visit(url, listing))
        elif listing.kind != "sitemap index":
            self._sift(listing, found)
        elif not is_named:
            found.visits.append(_Visit(url, error=InputError("an index within an index; name it")))
        else:
            if len(listing.leads) > MOST_SITEMAPS:
                log.warning("%s: only its newest %d sitemaps are read", _shown(url), MOST_SITEMAPS)
            for sitemap in listing.leads[:MOST_SITEMAPS]:
                if len(found.leads) <= self.max_pages:
                    self._list(sitemap.url, found, is_named=False)

    def _sift(self, listing: Listing, found: _Found) -> None:
        for lead in listing.leads:
            if not lead.url:
                site = host_of(found.url)
                item = Document(title=lead.title, text=lead.text, time=lead.time, site=site)  # type: ignore[arg-type]
                found.visits.append(_Visit("", item))
            elif lead.time and not self._is_in_period(parse_time(lead.time).timestamp()):
                continue
            elif self._is_settled(lead.url, is_named=False):
                found.known += 1
            else:
                found.leads.append((lead, listing.kind == "feed"))

    def _read(self, url: str, is_named: bool) -> Listing | Document:
        """A listing's leads are kept, so that an unchanged one still yields those not yet got."""
        database, key = self.intake.database, address_of(url)
        rows = database.rows("SELECT conditions, kind, leads FROM listings WHERE address = ?", key)
        known: Any = rows[0] if rows and self.page != "article" else ("{}", None, "[]")
        conditions, kind, leads = known
        reply = self.fetcher.get(url, json.loads(conditions))
        if reply.is_unchanged:
            return Listing(kind, [Item(*lead) for lead in json.loads(leads)])
        listing = read_xml_listing(reply.body, reply.url, self.reader.timezone)
        if not listing and not is_named:
            raise InputError("this is not a sitemap")
        if not listing and self.page == "auto" and kind not in (None, "list page"):
            raise InputError(f"it gave a page and no longer a {kind}; try later, or give --page")
        if not listing:
            layout = self._layout(reply)
            # A list page stays one, even on a day when it leads with a long text.
            is_list = self.page == "list" or kind == "list page"
            if self.page == "article" or (not is_list and layout.is_article()):
                return self._article(reply, Item(url))
            listing = Listing("list page", list(map(Item, layout.links())))
            if not is_list:
                log.info("%s is read as a list page; if not, give --page article", _shown(url))
        with database.writing() as connection:
            connection.execute(
                "REPLACE INTO listings VALUES (?, ?, ?, ?)",
                (key, json.dumps(reply.conditions), listing.kind, json.dumps(listing.leads)),
            )
        return listing

    def _is_settled(self, url: str, is_named: bool) -> bool:
        address = address_of(url)
        rows = self.intake.database.rows(
            "SELECT leads_to, time, rests_until FROM visits WHERE address = ?", address
        )
        leads_to, published, rests_until = rows[0] if rows else (None, None, 0)
        if leads_to and not self._is_in_period(published):
            return True
        if self.intake.again:  # A redirect may have led to a notice that has since come down.
            return self.intake.has_address(address)
        if rests_until > time.time() and not is_named:
            return True
        return any(map(self.intake.has_address, filter(None, (address, leads_to))))

    def _is_in_period(self, published: float | None) -> bool:
        start, end = (edge and edge.timestamp() for edge in (self.reader.start, self.reader.end))
        if published is None:
            return not (start or end)
        return (start or published) <= published <= (end or published)

    def _visit(self, lead: Item, is_from_feed: bool) -> _Visit:
        visit = partial(_Visit, lead.url)
        try:
            reply = self.fetcher.get(lead.url)
            if is_front_page(reply.url) and not is_front_page(lead.url):
                raise FetchError("it redirects to the front page, so it seems gone", lasting=True)
            if is_from_feed or self._layout(reply).is_article():
                return visit(self._article(reply, lead))
            log.info("%s is no article, so it is left out", _shown(lead.url))
            return visit(rest=_UNWANTED_REST)
        except UnwantedError as error:
            log.warning("%s: %s", _shown(lead.url), error)
            return visit(rest=_UNWANTED_REST if error.lasting else _FAILED_REST)
        except FetchError as error:
            return visit(error=error, rest=_FAILED_REST * error.lasting)
        except InputError as error:
            return visit(error=error, rest=_FAILED_REST)

    def _keep(self, visits: Sequence[_Visit]) -> None:
        """Documents go in first: a crash in between costs a second fetch, never an article."""
        for visit in visits:
            if visit.error:
                self.intake.fail(InputError(f"{_shown(visit.url)}: {visit.error}"))
        self.intake.add(self.reader.documents([self._new_documents(visits)]))
        notes = [visit.note for visit in visits if visit.url and (visit.document or visit.rest)]
        if notes:
            with self.intake.database.writing() as connection:
                connection.executemany("REPLACE INTO visits VALUES (?, ?, ?, ?)", notes)

    def _new_documents(self, visits: Sequence[_Visit]) -> Iterator[Document]:
        """A redirect may end at a page that is already here, with another day's adverts in it."""
        for document in filter(None, (visit.document for visit in visits)):
            if document.url and self.intake.has_address(address_of(document.url)):
                self.intake.known += 1
            else:
                yield document

    def _layout(self, reply: Reply) -> Layout:
        return Layout(decode(reply.body, self.reader.encoding), reply.url)

    def _article(self, reply: Reply, lead: Item) -> Document:
        """A feed states its title and time, where a page leaves them to be guessed."""
        try:
            page = read_page(
                reply.body, reply.url, encoding=self.reader.encoding, timezone=self.reader.timezone
            )
        except InputError:
            if not lead.text:
                raise
            page = Document(id=reply.url, url=reply.url, site=host_of(reply.url))
        # A page that scripts draw holds less than the feed does.
        text = max(page.text, lead.text, key=len)
        if not text:
            raise InputError("the page has no text; if scripts draw it, save it from a browser")
        return replace(page, title=lead.title or page.title, text=text, time=lead.time or page.time)  # type: ignore[arg-type]


def _shown(url: str) -> str:
    """Without a password, or control characters that a terminal would obey."""
    return re.sub(r"(?<=//)[^/]*@|[\x00-\x1f\x7f-\x9f]", "", url)[:300]
