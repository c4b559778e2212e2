"""Take docs/images/report.png again, from the bundled examples. It needs a Chinese font."""

import tempfile
from pathlib import Path

from benchmarks.web_report import opened
from yaodian.formats import read
from yaodian.report import Report

ROOT = Path(__file__).parents[1]
NAMES = ("news.jsonl", "posts.csv")


def main() -> None:
    documents = read(*(ROOT / "examples" / name for name in NAMES))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        Report(documents, sources=", ".join(NAMES), language="en").save(path)
        with opened(path, viewport={"width": 1240, "height": 945}, device_scale_factor=1.5) as page:
            page.screenshot(path=ROOT / "docs/images/report.png")


if __name__ == "__main__":
    main()
