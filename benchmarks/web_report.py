"""A report on 50,000 posts: its size, and how fast its page answers in Chromium.

Each post is made of the halves of two real ones that are near in time, so that hardly any two are
the same.
"""

import random
import resource
import shutil
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import SHARED, print_table
from yaodian.document import Document
from yaodian.formats import read
from yaodian.report import Report

POSTS = 50_000
NEIGHBOURS = 40
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update"]
# Each is timed by the CPU time of the page's main thread, up to the next frame.
ACTIONS = {
    "first search": "search('疫情')",
    "next search": "search('中国 发布')",
    "pick a keyword": "document.querySelector('.top-keywords .name').click()",
    "show more events": "document.querySelector('.events > .more').click()",
    "switch language": "document.querySelector('.language').click()",
}
SEARCH = """const search = (value) =>
    Object.assign(document.querySelector("[type=search]"), { value })
        .dispatchEvent(new Event("input"));"""


def generated_posts() -> list[Document]:
    real = list(read(SHARED / "data/exports/weiboSpider-2021_peoples-daily.csv"))
    pick = random.Random(0).randrange
    posts = []
    for number in range(POSTS):
        at = pick(len(real))
        one, other = real[at].text, real[max(0, at - pick(NEIGHBOURS))].text
        text = one[: len(one) // 2 + pick(10)] + other[len(other) // 2 :]
        posts.append(replace(real[at], id=str(number), text=text))
    return posts


@contextmanager
def opened(path: Path, **screen):
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(**screen)
        page.goto(path.as_uri())
        yield page


def page_rows(path: Path):
    with opened(path) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")

        def cpu_milliseconds() -> float:
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(found["value"] for found in metrics if found["name"] == "ThreadTime")

        before = cpu_milliseconds()
        page.reload()
        opening = cpu_milliseconds() - before
        yield "open the file", f"{opening:,.0f} ms"
        for name, action in ACTIONS.items():
            before = cpu_milliseconds()
            page.evaluate(f"() => {{ {SEARCH} {action}; }}")
            yield name, f"{cpu_milliseconds() - before:,.0f} ms"
        print(page.locator(".left-out").inner_text())


def main() -> None:
    posts = generated_posts()
    Report(posts[:500])
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder, "report.html"), time.process_time()
        report = Report(posts)
        report.save(path)
        rows = [
            ("CPU time to make it", f"{time.process_time() - began:.0f} s"),
            ("peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000:,} MB"),
            ("file", f"{path.stat().st_size / 1e6:.1f} MB"),
            ("posts listed", f"{len(report.data['documents']):,}"),
            *page_rows(path),
        ]
    print_table([f"{POSTS:,} posts", ""], rows)


if __name__ == "__main__":
    main()
