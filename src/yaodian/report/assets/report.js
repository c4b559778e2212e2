// A whole report. Sections that do not apply are left out.

import { html } from "./dom.js";
import { say } from "./language.js";
import { categoriesPanel, categoryLayers, masthead, volumePanel } from "./overview.js";
import { documentsPanel, leftOutNotice } from "./table.js";
import { eventsPanel } from "./timeline.js";
import { risingKeywordsPanel, topKeywordsPanel } from "./trends.js";
import { emptyState } from "./widgets.js";

export function reportView(report) {
  if (!report.total) {
    return html(
      "div.report",
      masthead(report),
      emptyState(say("There are no documents to report on.", "没有可分析的文档。")),
    );
  }
  const { element: table, show } = documentsPanel(report);
  const layers = categoryLayers(report);
  const band = (...panels) => panels.some(Boolean) && html("div.band", panels);
  const categories = report.categories.length > 0 && categoriesPanel(report, layers, show);
  const side = [
    !report.periods && categories,
    report.top_keywords.length > 0 && topKeywordsPanel(report, show),
    report.rising_keywords.length > 0 && risingKeywordsPanel(report, show),
  ];
  return html(
    "div.report",
    masthead(report),
    report.periods && band(volumePanel(report, layers, show), categories),
    report.events.length
      ? band(eventsPanel(report), side.some(Boolean) && html("div.stack", side))
      : band(...side),
    leftOutNotice(report),
    table,
  );
}
