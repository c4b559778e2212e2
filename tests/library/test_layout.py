"""Lists and articles as news sites lay them out, menus, banners and side columns included."""

import pytest

from yaodian.library.layout import Layout

SITE = "https://www.post.example"
STORIES = {
    "/news/council-backs-harbour-tram-line": "Council backs tram line to the harbour",
    "/news/ferry-fares-rise": "Ferry fares rise",
    "/news/library-reopens-after-flood": "Library reopens a year after the flood",
    "/news/rovers-win-cup-in-extra-time": "Rovers win the cup in extra time",
    "/news/new-school-for-eastgate": "New school planned for Eastgate",
    "/news/bakery-marks-its-centenary": "Family bakery marks its centenary",
}
NOTICES = {
    f"/xwzx/202403/t2024030{n}_51{n}.html": title
    for n, title in enumerate(
        [
            "地铁二号线今天开通运营",
            "花展开幕",
            "全市中小学下周一起错峰上学",
            "过江隧道夜间封闭检修",
        ],
        1,
    )
}
SENTENCE = "The decision, taken late on Tuesday, ends a debate that has run for ten years. "
CHINESE = "市交通局昨天表示，新线路全长三十公里，共设二十座车站。"
MENU = """<header><a href="/">Harbour Post</a><nav><a href="/news/">News</a>
    <a href="/science-and-environment/">Science and Environment</a></nav></header>"""
FOOTER = """<footer><p>© 2024 Harbour Post Ltd. All rights reserved, in print and online.</p>
    <a href="/terms-and-conditions">Terms and conditions of use</a></footer>"""
COOKIES = f"""<div id="cookie-banner"><p>
    {"We and our partners store cookies on your device, to measure and improve our pages. " * 12}
    </p><a href="/privacy">Read our privacy and cookie policy</a></div>"""
CHINESE_FOOTER = """<div class="footer">主办：澜川市人民政府办公室，未经授权，不得转载或建立镜像。
    建议使用新版浏览器访问本站，以获得最佳效果。<a href="/about/2019.html">网站声明</a></div>"""


def page(body, title="News | Harbour Post", head=""):
    return f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def each(card, stories=STORIES):
    return "".join(card.format(url=url, title=title) for url, title in stories.items())


def english(cards, more=""):
    return page(f"{MENU}<main><h1>News</h1>{cards}</main>{FOOTER}{more}")


LINES = each('<li><a href="{url}">{title}</a></li>')
CHINESE_LINES = each('<li><a href="{url}">{title}</a><span>2024-03-01</span></li>', NOTICES)
TEASERS = each(f'<article><h2><a href="{{url}}">{{title}}</a></h2><p>{SENTENCE}</p></article>')
LISTS = {
    "bare headlines": english(LINES),
    "teasers": english(TEASERS),
    "cookie banner": english(TEASERS, COOKIES),
    "cards that are links": english(each(f'<a href="{{url}}"><h3>{{title}}</h3>{SENTENCE}</a>')),
    "empty links laid over cards": english(
        each(f'<div><a href="{{url}}"></a><h3>{{title}}</h3><p>{SENTENCE}</p></div>')
    ),
    "read more": english(
        each(f'<h3>{{title}}</h3><p>{SENTENCE * 2}<a href="{{url}}">Read more</a></p>')
    ),
    "whole posts": english(
        each(f'<article><h2><a href="{{url}}">{{title}}</a></h2><p>{SENTENCE * 14}</p></article>')
    ),
    "an introduction": english(f"<p>{SENTENCE * 3}</p>{LINES}"),
    "a section with a time of its own": page(
        f"{MENU}<h1>News</h1>{TEASERS}{FOOTER}",
        head='<meta property="article:published_time" content="2019-01-01T09:00:00Z">',
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_english_lists_give_their_stories_and_no_menus(name):
    layout = Layout(LISTS[name], f"{SITE}/news/")
    assert not layout.is_article()
    assert layout.links() == [SITE + path for path in STORIES]


@pytest.mark.parametrize("head", ["", '<meta name="PubDate" content="2024-03-04 10:00">'])
def test_a_government_list_with_a_wordy_footer(head):
    body = f'<div class="nav"><a href="/">首页</a></div><ul>{CHINESE_LINES}</ul>{CHINESE_FOOTER}'
    layout = Layout(page(body, "新闻中心_澜川市人民政府", head), f"{SITE}/xwzx/")
    assert not layout.is_article()
    assert layout.links() == [SITE + path for path in NOTICES]


def test_a_wrapper_named_after_the_footer_is_no_footer():
    layout = Layout(page(f'<div class="sticky-footer">{LINES}</div>'), SITE)
    assert len(layout.links()) == len(STORIES)


@pytest.mark.parametrize("markup", ["", "<!-- cut short"])
def test_a_page_without_an_element_has_no_links(markup):
    assert Layout(markup, SITE).links() == []


def test_a_long_address_is_judged_in_one_pass():
    path = f"/{'a-b-' * 50_000}/c"
    assert Layout(f'<a href="{path}">c</a>', SITE).links() == [SITE + path]


HEADLINE = "Bridge closes for repairs"
TOP = f"{MENU}<h1>{HEADLINE}</h1><div>By Ann Lee, March 5, 2024</div>"
ARTICLES = {
    "a brief above other stories": (HEADLINE, f"{TOP}<p>{SENTENCE}</p>{TEASERS}{FOOTER}"),
    "a brief under the site's title": ("Harbour Post", f"{TOP}<p>{SENTENCE}</p>{TEASERS}"),
    "a story cut up by related links": (
        HEADLINE,
        TOP + each(f'<p>{SENTENCE * 3}</p><p>Related: <a href="{{url}}">{{title}}</a></p>'),
    ),
    "links inside sentences": (
        HEADLINE,
        each(f'<div>{SENTENCE}As we wrote in <a href="{{url}}">{{title}}</a>, {SENTENCE}</div>'),
    ),
    "a headline that links to its own page": (
        HEADLINE,
        f'<h1><a href="/news/bridge">{HEADLINE}</a></h1><p>{SENTENCE * 14}</p>{TEASERS}',
    ),
    "a long story under a ticker": (HEADLINE, f"{TEASERS}<p>{SENTENCE * 30}</p>"),
    "a Chinese flash": (
        "地铁三号线获批_快讯_澜川网",
        f"<h1>地铁三号线获批</h1><span>2024-03-05 09:30</span><div>{CHINESE}</div>"
        f"<h3>热门文章</h3><ul>{CHINESE_LINES * 3}</ul>{CHINESE_FOOTER}",
    ),
}


@pytest.mark.parametrize("name", ARTICLES)
def test_articles_among_links_to_others(name):
    title, body = ARTICLES[name]
    assert Layout(page(body, title), f"{SITE}/news/bridge").is_article()
