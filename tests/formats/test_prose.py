import io
import quopri
import zipfile
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yaodian import InputError
from yaodian.formats import decode, read_entries, read_page

PARAGRAPHS = st.lists(st.text("花展ab1", min_size=1, max_size=12), min_size=1, max_size=6)
BODY = [
    "市植物园花展今天开幕，展出郁金香两万株，为期一个月。园方今年新增了夜间游园时段。",
    "花展期间门票价格不变，老人和儿童免费入园。周末客流较大，园方建议市民乘坐地铁前往。",
]


def page(head, top, bottom=""):
    body = "".join(f"<p>{line}</p>" for line in BODY)
    body = f"<div class='content'>{body}</div>"
    return f"<html><head>{head}</head><body>{top}{body}{bottom}</body></html>"


def word(paragraphs):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "word/document.xml", f"<w:document {space}><w:body>{paragraphs}</w:body></w:document>"
        )
        style = '<w:style w:styleId="a3"><w:name w:val="Title"/></w:style>'
        archive.writestr("word/styles.xml", f"<w:styles {space}>{style}</w:styles>")
    return file.getvalue()


@given(
    PARAGRAPHS,
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_is_read_back(load, lines, ending, encoding):
    data = (ending.join(lines) + ending).encode(encoding)
    assert [d.text for d in load("a.txt", data)] == ["\n".join(lines)]
    assert [d.text for d in load("a.txt", data, format="lines")] == lines


@pytest.mark.parametrize("text", ["[泪]没抢到票", "Post, then wait.\nText, then call.", "<3 花展"])
def test_text_is_not_taken_for_another_format(load, text):
    assert [d.text for d in load("stdin", text)] == [text]


def test_word_lists(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("云岫智算 10 n\r\n\r\n  夜间公交专线 \r\n".encode("gbk"))
    assert read_entries(path) == ["云岫智算 10 n", "夜间公交专线"]


@pytest.mark.parametrize(("encoding", "is_named"), [("gbk", True), ("utf-8", False)])
def test_a_short_list_that_passes_for_another_script_is_named(tmp_path, caplog, encoding, is_named):
    (tmp_path / "stop.txt").write_bytes("图片\r\n原图\r\n".encode(encoding))
    read_entries(tmp_path / "stop.txt")
    assert ("stop.txt: no entry is Chinese or English" in caplog.text) == is_named


def test_lists_from_a_spreadsheet(tmp_path, workbook, cli):
    (tmp_path / "a.csv").write_text('"人工智能","AI"\r\n花展,\r\n,\r\n', "gbk")
    (tmp_path / "a.xlsx").write_bytes(workbook({"a": [["人工智能", "AI"], ["花展"], []]}))
    for path in tmp_path / "a.csv", tmp_path / "a.xlsx":
        assert read_entries(path) == ["人工智能\tAI", "花展"]
    [result] = cli("keywords", "--text", "AI为游客导览", "--tags", tmp_path / "a.xlsx").records
    assert [keyword["canonical"] for keyword in result["keywords"]] == ["人工智能"]


def test_damaged_utf8_is_not_misread():
    with pytest.raises(InputError, match="--encoding"):
        decode(BODY[0].encode() + b"\xff" + BODY[1].encode())


@pytest.mark.parametrize("kept", ["It’s fine", "a café", "£5", "€5", "ok 👍"])
def test_damaged_english_utf8_is_not_taken_for_windows_1252(kept):
    with pytest.raises(InputError, match="--encoding"):
        decode(f"The company said: {kept}, and the ".encode() + b"r\xe9sum\xe9 went out.")


@pytest.mark.parametrize("text", ["It’s a “café” — £5, naïve.", "«\xa0Le marché\xa0» à São Paulo"])
def test_windows_1252_is_still_read(text):
    text = f"The company said on Monday: {text}"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("word", ["café", "β-blocker", "Москва", "piñón"])
def test_short_utf8_lists_are_read(tmp_path, word):
    (tmp_path / "words.txt").write_text(word, "utf-8")
    assert read_entries(tmp_path / "words.txt") == [word]


def test_markdown(load):
    source = "---\ndate: 2024-03-01\ntags:\n  - 花展\n---\n# 花展开幕\n\n"
    source += "**郁金香**见[官网](http://a.b)![图](c.png)\n\n- 免费\n"
    (document,) = load("a.md", source)
    assert (document.id, document.title, document.text) == (
        "a.md",
        "花展开幕",
        "郁金香见官网\n免费",
    )
    assert (document.keywords, document.time.day) == (("花展",), 1)


@given(PARAGRAPHS, st.sampled_from(["{}", "## {}", "> {}", "- *{}*", "[{}](x)"]))
def test_any_markdown_loses_only_its_markup(load, lines, markup):
    assert load("a.md", "\n\n".join(map(markup.format, lines)))[0].text == "\n".join(lines)


def test_word(load):
    title = '<w:p><w:pPr><w:pStyle w:val="a3"/></w:pPr><w:r><w:t>花展</w:t></w:r></w:p>'
    edited = (
        "<w:p><w:r><w:t>今天</w:t><w:delText>闭幕</w:delText><w:br/><w:t>开幕</w:t></w:r></w:p>"
    )
    table = "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>免费</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    (document,) = load("a.docx", word(title + edited + table))
    assert (document.title, document.text) == ("花展", "今天\n开幕\n免费")


@given(PARAGRAPHS)
def test_any_word_text_is_read_back(load, lines):
    runs = ("".join(f"<w:r><w:t>{char}</w:t></w:r>" for char in line) for line in lines)
    assert load("a.docx", word("".join(f"<w:p>{run}</w:p>" for run in runs)))[0].text == "\n".join(
        lines
    )


def test_a_page_in_gbk_that_claims_utf8():
    head = '<meta charset="utf-8"><title>花展开幕_本地_江城网</title>'
    head += '<meta name="Keywords" content="花展，郁金香">'
    top = "<div>今天是2025年1月1日</div><h1>江城网</h1><h2>花展开幕</h2>"
    top += "<span>2024年03月01日09:30 来源：日报</span>"
    bottom = (
        "<div class='recommend'><p>"
        + "另一篇文章讲的是过江隧道。" * 30
        + "</p></div><p>免责声明：本文仅供参考。</p>"
    )
    found = read_page(page(head, top, bottom).encode("gbk"), "https://www.example.com/a")
    assert (found.title, found.text, found.keywords) == (
        "花展开幕",
        "\n".join(BODY),
        ("花展", "郁金香"),
    )
    assert (found.time.isoformat(), found.site) == ("2024-03-01T09:30:00+08:00", "example.com")


@pytest.mark.parametrize(
    ("title", "top", "wanted"),
    [
        ("COVID-19门诊重启-健康-江城网", "", "COVID-19门诊重启"),
        ("江城网 | 花展今天在植物园开幕", "", "花展今天在植物园开幕"),
        ("花展开幕_江城市人民政府门户网站", "", "花展开幕"),
        ("Tulip show opens - The Harbour Gazette", "<h1>Tulip show opens</h1>", "Tulip show opens"),
        ("Tulips out - The Greater Harbour Gazette", "<h1>Tulips out</h1>", "Tulips out"),
        ("花展今天开幕_江城网", "<h1>花展今天开幕<i>原创</i></h1>", "花展今天开幕"),
        ("花展开幕 门票不变_江城网", "<h1>花展开幕<br>门票不变</h1>", "花展开幕 门票不变"),
        (
            "动态--园林学会",
            "<h3>园林学会</h3><h5>第九届花展今天开幕</h5>2024-03-01",
            "第九届花展今天开幕",
        ),
        ("花展开幕_江城网", "<h1><a href='/'>江城网欢迎您</a></h1>", "花展开幕"),
    ],
)
def test_headlines(title, top, wanted):
    assert read_page(page(f"<title>{title}</title>", top).encode()).title == wanted


@pytest.mark.parametrize("joint", [": ", " | ", " - ", "_", " – ", "："])
@pytest.mark.parametrize("shown", ["", "<h2>{}</h2>", "<div class='title'>{}</div>"])
@pytest.mark.parametrize(
    "logo",
    [
        "<h1>{}</h1>",
        "<div id='Logo'><h1>{}</h1></div>",
        "<h1><a href='/'>{}</a></h1>",
        "<h1><img alt='{}'></h1>",
    ],
)
def test_a_title_that_opens_with_the_sites_name(logo, shown, joint):
    for site, headline, body in (
        (
            "江城新闻网",
            "花展开幕：门票不变",
            "花展今天在植物园开幕，门票价格与去年相同，没有变化。",
        ),
        ("The Daily Post", "Council backs tram line", STORY[0]),
    ):
        top = logo.format(site) + shown.format(headline)
        source = f"<title>{site}{joint}{headline}</title><body>{top}<p>{body}</p></body>"
        assert read_page(source.encode()).title == headline


def test_a_short_headline_is_no_logo_though_the_article_names_the_site():
    top = "<h1>花展开幕</h1><p>江城市人民政府今天宣布，一年一度的花展已经对市民开放。</p>"
    source = f"<title>花展开幕-江城市人民政府门户网站</title><body>{top}</body>"
    assert read_page(source.encode()).title == "花展开幕"


def test_a_headline_may_open_with_the_sites_name():
    top = "<div class='logo'>江城网</div><h1>江城网：花展今天开幕</h1>"
    source = page("<title>江城网：花展今天开幕</title>", top)
    assert read_page(source.encode()).title == "江城网：花展今天开幕"


def test_a_stated_time_keeps_its_zone():
    head = '<meta property="article:published_time" content="2024-03-01T22:10:00-05:00">'
    assert (
        read_page(page(head, "<h1>花展开幕</h1>").encode()).time.isoformat()
        == "2024-03-01T22:10:00-05:00"
    )


def test_a_body_with_a_misleading_class_is_kept():
    source = page("", "<h1>花展开幕</h1>").replace("'content'", "'content share'")
    assert read_page(source.encode()).text == "\n".join(BODY)


@settings(max_examples=25)
@given(
    st.text("花展开幕隧道通车：“&<", min_size=6, max_size=20),
    st.sampled_from(["_", "-", " | ", "--"]),
)
def test_any_headline_loses_the_sites_name(ending, joint):
    headline = escape(f"今天{ending}")
    source = page(f"<title>{headline}{joint}江城网</title>", f"<h1>{headline}</h1>")
    assert read_page(source.encode()).title == f"今天{ending}"


STORY = [
    "The council voted on Tuesday to build a tram line to the harbour, ending a long debate.",
    "“It is the right choice,” the mayor said. The plan of 12 June 2019 was dropped.",
    "Work starts in June and will take three years.",
]
HEADLINE = "<h1>Council backs tram line</h1>"
PARAGRAPH_TAGS = "".join(f"<p>{line}</p>" for line in STORY)


def english(body, head=""):
    head += "<title>Council backs tram line | Harbour Post</title>"
    footer = "<footer>© 2024 Harbour Post</footer>"
    return f"<html><head>{head}</head><body>{body}{footer}</body></html>".encode()


@pytest.mark.parametrize(
    ("top", "wanted"),
    [
        (f"{HEADLINE}<p>By Ann Lee | March 5, 2024 at 3:15 p.m. ET</p>", "15:15:00-05:00"),
        (f"{HEADLINE}<div>5th March 2024, 15:15 GMT</div>", "15:15:00+00:00"),
        (f"{HEADLINE}<div>Mar. 5, 2024</div>", "00:00:00+08:00"),
        (f'<time datetime="2024-03-05T15:15:00+01:00">Tuesday</time>{HEADLINE}', "15:15:00+01:00"),
        (
            '<script type="application/ld+json">{"datePublished":"2024-03-05T15:15:00\\u002B01:00"}'
            f"</script>{HEADLINE}",
            "15:15:00+01:00",
        ),
    ],
)
def test_an_english_page_has_its_own_time_and_not_a_teasers(top, wanted):
    teaser = '<article><a href="/a">Ferries</a><time datetime="2024-10-04T10:00Z"></time></article>'
    found = read_page(english(f"{teaser}<article>{top}{PARAGRAPH_TAGS}</article>"))
    assert found.time.isoformat() == f"2024-03-05T{wanted}"


def test_no_time_is_made_up_from_the_story_or_the_copyright():
    assert read_page(english(f"<article>{HEADLINE}{PARAGRAPH_TAGS}</article>")).time is None


@pytest.mark.parametrize("name", ["content has-ads", "article-body share-enabled"])
def test_a_body_under_a_standfirst_is_kept_whatever_its_class(name):
    standfirst = "<p>A long wait for commuters is nearly over, councillors say.</p>"
    body = f'<div class="{name}">{PARAGRAPH_TAGS}<p>Advertisement</p></div>'
    found = read_page(english(f"<article>{HEADLINE}{standfirst}{body}</article>"))
    assert found.text.split("\n")[-3:] == STORY


def test_a_page_saved_as_a_single_file(load):
    archive = (
        b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="B"\r\n\r\n--B\r\n'
        b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        b"Content-Location: https://post.example/tram\r\n\r\n%b\r\n--B--\r\n"
    ) % quopri.encodestring(english(f"<article>{HEADLINE}{PARAGRAPH_TAGS}</article>"))
    (found,) = load("tram.mhtml", archive)
    assert (found.id, found.url) == ("tram.mhtml", "https://post.example/tram")
    assert (found.title, found.text) == ("Council backs tram line", "\n".join(STORY))


def test_a_saved_feed_gives_its_items(load):
    feed = """<?xml version="1.0" encoding="gb2312"?><rss><channel><title>江城网</title>
        <item><title>花展开幕</title><link>http://a.example/1</link>
          <pubDate>Fri, 01 Mar 2024 09:30:00 +0800</pubDate>
          <description>&lt;p>郁金香开了。&lt;/p></description></item>
        <item><title>隧道通车</title></item></channel></rss>"""
    first, second = load("news.xml", feed.encode("gbk"))
    assert (first.title, first.text, first.url) == (
        "花展开幕",
        "郁金香开了。",
        "http://a.example/1",
    )
    assert (first.time.hour, second.id, second.title) == (9, "news.xml:2", "隧道通车")


@pytest.mark.parametrize(("name", "root"), [("news.xml", "news"), ("news.dat", "doc")])
def test_other_xml_is_not_taken_for_one_text(load, name, root):
    with pytest.raises(InputError, match="XML, but no feed"):
        load(name, f"<{root}><content>花展</content></{root}>")
