"""A collection's keywords, categories and events, drawn as one self-contained page."""

from yaodian.report.report import Language, Report, report_page

__all__ = ["Language", "Report", "report_page"]
