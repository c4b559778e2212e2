import threading

import pytest
from playwright.sync_api import expect

from yaodian import extract_keywords, formats
from yaodian.keywords import METHODS
from yaodian.library import Library
from yaodian.web import upload

ARTICLE = "😀固态电池工厂今天投产。固态电池不易起火，汽车厂商已经下单，工厂计划扩建。"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def visit(page, serve):
    return lambda tab="", *given: page.goto(str(serve(*given).base_url.join(f"/{tab}")))


def paste(page, text):
    page.get_by_label("Paste an article").fill(text)
    page.keyboard.press("Control+Enter")


def test_an_article_shows_its_keywords_methods_graph_and_reasons(page, visit):
    visit()
    expect(page.locator(".empty")).to_contain_text("Paste an article")
    paste(page, ARTICLE)
    expect(page.locator(".methods h3")).to_have_count(len(METHODS))
    expect(page.locator(".reading mark.match").first).to_have_text(
        extract_keywords(ARTICLE)[0].text
    )
    expect(page.locator(".reasons .bars li").first).to_be_visible()
    wanted = [keyword.text for keyword in extract_keywords(ARTICLE, method="tfidf")]
    expect(page.get_by_role("list", name="TF-IDF").locator("li")).to_have_text(wanted)
    page.get_by_role("list", name="TF-IDF").get_by_role("button").first.click()
    expect(page.locator(".facts")).to_contain_text("IDF")
    page.locator(".word-graph g").first.press("Enter")
    expect(page.locator(".keyword")).to_contain_text("LTWPR, no. 1")
    links = page.locator(".word-graph path.stressed").count()
    assert links == page.locator(".reasons .bars li").count() > 0


def test_an_article_has_empty_and_error_states_and_outlasts_a_change_of_language(page, visit):
    visit()
    paste(page, "……")
    expect(page.locator(".empty")).to_contain_text("No keywords")
    page.route("**/api/*", lambda route: route.abort())
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("alert")).to_contain_text("服务器没有响应")
    expect(page.locator("textarea")).to_have_value("……")


def test_a_file_shows_its_columns_progress_report_and_workbook(page, visit, examples, monkeypatch):
    visit("#file")
    release, report = threading.Event(), upload.Report
    monkeypatch.setattr(upload, "Report", lambda *a, **k: release.wait(30) and report(*a, **k))
    page.locator("input[type=file]").set_input_files(examples / "posts.csv")
    expect(page.locator(".understood")).to_contain_text("微博正文 → Text")
    expect(page.get_by_role("progressbar", name="Analysing: 0 of")).to_be_visible()
    release.set()
    page.locator(".timeline summary").first.click()
    expect(page.locator(".posts > li").first).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download results").click()
    assert saved.value.suggested_filename == "posts-results.xlsx"
    rows = [document.row for document in formats.read(saved.value.path())]
    assert len(rows) == len((examples / "posts.csv").read_text("utf-8").splitlines()) - 1
    assert {"微博正文", "keywords", "label", "tech", "event"} <= rows[0].keys()
    page.get_by_role("button", name="Close").click()
    expect(page.locator(".report")).to_have_count(0)


def test_a_dropped_file_with_an_unknown_column_can_be_put_right(page, visit):
    visit()
    page.evaluate(DROP, ["a.csv", f"甲,乙\n1,{ARTICLE}\n"])
    expect(page.get_by_role("alert")).to_contain_text("no text column")
    page.get_by_label("Text", exact=True).select_option("乙")
    page.get_by_role("button", name="Read it again").click()
    expect(page.locator("td .text")).to_have_text(ARTICLE)


def test_the_servers_messages_follow_the_pages_language(page, visit):
    visit()
    page.evaluate(DROP, ["a.csv", f"正文,时间\n{ARTICLE},昨天 09:30\n花展,开幕,门票\n"])
    expect(page.locator("ul.notice")).to_contain_text("a.csv, line 3: the row has 3 cells")
    expect(page.locator("ul.notice")).to_contain_text("was made; see “Change how it is read”")
    page.get_by_role("button", name="中文").click()
    expect(page.locator("ul.notice li")).to_have_text(
        [
            "a.csv，第 2 行：时间 '昨天 09:30' 取决于文件的导出时间，请填写“导出时间”",
            "a.csv，第 3 行：这一行有 3 个单元格，而表头有 2 个，请给含分隔符的文字加上引号",
        ]
    )
    page.evaluate(DROP, ["a.pdf", "%PDF-1.7"])
    expect(page.get_by_role("alert")).to_contain_text("a.pdf：无法读取 PDF")


def test_the_library_is_searched_filtered_and_corrected_with_one_click(page, library, visit):
    visit("#library", library)
    expect(page.locator(".found")).to_have_text(f"{len(library)} documents, newest first")
    page.get_by_role("searchbox").fill("大模型")
    expect(page.locator(".hits h3")).to_have_text([hit.title for hit in library.search("大模型")])
    page.get_by_label("To", exact=True).fill("2026-03-03")
    expect(page.locator(".hits > li")).to_have_count(1)
    page.locator(".filing [aria-pressed=false]").first.click()
    expect(page.locator(".filing")).to_contain_text("Corrected")
    assert library.get("n01").corrected and library.get("n01").category != "科技"
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".filing .chosen")).to_have_text("Technology")
    page.get_by_role("searchbox").fill("zzzzqq")
    expect(page.locator(".empty")).to_contain_text("Nothing matches")


def test_markup_shows_as_text_on_every_tab(page, visit, markup, tmp_path):
    def check(*parts):
        for part in parts:
            expect(page.locator(part).first).to_contain_text(markup)
        assert page.locator("img, #made").count() == 0 and page.evaluate("window.ran") is None

    with Library(tmp_path / "news.db", create=True) as library:
        visit("#library", library)
        expect(page.locator(".empty")).to_contain_text("library is empty")
        library.add([{"id": "a", "title": markup, "text": markup, "site": markup}])
        page.reload()
        page.once("dialog", lambda dialog: dialog.accept(markup.replace("/", "")))
        page.get_by_label("Another category").select_option("Type a name…")
        expect(page.locator(".filing .chosen")).to_have_text(markup.replace("/", ""))
        check(".hits h3", ".hits .text", ".byline")
        page.get_by_role("link", name="Article").click()
        paste(page, ARTICLE + markup)
        check(".reading p")
        quoted = '"' + markup.replace('"', '""') + '"'
        page.evaluate(DROP, [f"{markup}.csv", f"text,{quoted}\n{quoted},1\n"])
        check(".upload h2", ".understood", ".masthead", "td .text")


def test_the_token_is_asked_for_once(page, visit):
    visit("", None, "a-long-enough-token")
    page.get_by_label("Token").fill("a-wrong-token")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("token is wrong")
    page.get_by_label("Token").fill("a-long-enough-token")
    page.keyboard.press("Enter")
    expect(page.locator("textarea")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".word-graph")).to_be_visible()


def test_the_docs_work_offline_and_on_a_phone(page, visit):
    page.set_viewport_size({"width": 360, "height": 740})
    visit("docs")
    page.get_by_text("/api/keywords").click()
    page.get_by_role("button", name="Send").click()
    expect(page.locator("pre")).to_contain_text('"spans"')
    assert page.evaluate("document.documentElement.scrollWidth") == 360
