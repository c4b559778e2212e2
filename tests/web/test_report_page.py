import pytest
from playwright.sync_api import expect

from yaodian import formats
from yaodian.report import Report, contents

POSTS = [
    {
        "text": "😀😀颱風登陸沿海，颱風預警升級，沿海學校停課。",
        "time": "2026-03-01 00:10",
        "label": "天气",
    },
    {"text": "The marathon drew record crowds.", "time": "2026-03-02 12:00", "label": "Races"},
    {"text": "新一代芯片量产，芯片工厂开工。", "time": "2026-03-03 23:50", "label": "产业"},
]


@pytest.fixture
def show(page, tmp_path):
    def open_report(documents, **options):
        report = Report(documents, **options)
        report.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return report.data

    return open_report


@pytest.fixture
def example(show, examples):
    return show(formats.read(examples / "news.jsonl", examples / "posts.csv"))


def test_an_event_opens_into_its_posts_by_keyboard(page, example):
    page.get_by_role("button", name="By importance").press("Enter")
    event = example["events"][0]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] h3")).to_have_text(event["title"])
    expect(page.locator(".posts > li")).to_have_count(min(10, event["count"]))
    page.get_by_role("button", name="Show more events").click()
    expect(page.locator(".timeline > li")).to_have_count(min(42, len(example["events"])))


def test_a_keyword_a_category_or_a_column_narrows_the_table(page, example):
    status = page.locator(".documents").get_by_role("status")
    for panel, first in (".top-keywords", "top_keywords"), (".categories", "categories"):
        page.locator(f"{panel} button.name").first.click()
        expect(status).to_have_text(f"{example[first][0]['count']} of {example['total']} documents")
    page.locator(".volume canvas").click(position={"x": 50, "y": 100})
    expect(status).to_contain_text(f"{example['periods']['counts'][0]} of")


def test_search_folds_script_and_case_and_marks_the_right_characters(page, show):
    show(POSTS)
    rows = page.locator("tbody tr")
    for query, marked in ("台风", "颱風"), ("工廠", "工厂"), ("ＭARATHON crowds", "marathon"):
        page.get_by_role("searchbox").fill(query)
        expect(rows).to_have_count(1)
        expect(page.locator("mark.match").first).to_have_text(marked)
    page.get_by_role("searchbox").fill("(.*")
    page.get_by_role("button", name="Clear the filters").click()
    expect(rows).to_have_count(3)
    marks, chips = (rows.last.locator(part).all_inner_texts() for part in ("mark", ".chip"))
    assert marks and all(any(mark in chip for chip in chips) for mark in marks)
    # The source's own clock, although the browser is in New York.
    expect(rows.last.locator(".time")).to_have_text("1 Mar 202600:10")


def test_sections_that_do_not_apply_are_left_out(page, show):
    show(["The marathon drew record crowds."])
    assert page.locator("h2").all_inner_texts() == ["Categories", "Documents"]
    show([])
    expect(page.locator(".empty")).to_contain_text("no documents")


def test_both_languages(page, show):
    show(POSTS, language="zh")
    expect(page.locator("h1")).to_have_text("新闻要点报告")
    page.get_by_role("button", name="English").click()
    expect(page.locator("h1")).to_have_text("News report")


def test_nothing_overflows_a_phone(page, example):
    page.set_viewport_size({"width": 360, "height": 740})
    page.locator("summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_it_says_what_it_left_out(page, show, monkeypatch):
    monkeypatch.setattr(contents, "DATA_BYTES", 4000)
    data = show(POSTS * 20)
    expect(page.locator(".left-out")).to_contain_text(f"lists {len(data['documents'])} of the 60")


def test_markup_shows_as_text_everywhere(page, show, markup):
    fields = dict.fromkeys(("title", "text", "label", "site"), markup)
    posts = [{**fields, "url": "javascript:ran=1", "time": f"2026-03-0{day}"} for day in (1, 2)]
    show(posts, title=markup, sources=markup, keep_labels=True)
    page.locator("summary").click()
    for part in "h1", ".masthead .note", ".legend .name", ".posts h4", "td .text", "td.label":
        expect(page.locator(part).first).to_contain_text(markup)
    page.locator(".volume canvas").hover()
    tooltip = "() => Chart.getChart(document.querySelector('.volume canvas')).tooltip.body"
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    assert page.evaluate(tooltip)[0]["lines"] == [f"{markup}: 1"]
    assert page.title().startswith(markup)
    assert page.locator("img, #made, a").count() == 0 and page.evaluate("window.ran") is None


def test_a_preview_without_scripts_gets_the_gist(browser, tmp_path, markup):
    Report(POSTS * 2, title=markup).save(tmp_path / "report.html")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        assert page.locator("h1").text_content() == markup
        assert page.locator("li").count() == 3
