// The keywords that most documents have, and those that have lately become more common.

import { sparkline } from "./charts.js";
import { html } from "./dom.js";
import { number, say, when } from "./language.js";
import { perPeriod } from "./periods.js";
import { button, growingList, meter, note, panel } from "./widgets.js";

const TRENDS_AT_FIRST = 12;

function trendList(keywords, show, draw) {
  const list = html("ol.trends");
  const row = (keyword) =>
    html(
      "li",
      button(".name", keyword.name, () => show({ keyword: keyword.name })),
      draw(keyword),
    );
  return [list, growingList(list, keywords, TRENDS_AT_FIRST, row)];
}

export function topKeywordsPanel({ top_keywords: keywords, periods }, show) {
  const rows = trendList(keywords, show, ({ series, count }) => [
    periods ? sparkline(series) : meter(count / keywords[0].count),
    html("span.count", number(count)),
  ]);
  const aside = note(say("documents", "篇数"), periods && [say(" ", "，"), perPeriod(periods)]);
  return panel("top-keywords", say("Top keywords", "高频关键词"), aside, rows);
}

export function risingKeywordsPanel({ rising_keywords: keywords, periods }, show) {
  const since = when(periods.starts[periods.recent], periods.unit);
  const rows = trendList(keywords, show, ({ series, before, lately }) => [
    sparkline(series, periods.recent),
    html("span.count", `${number(before)} → `, html("b", number(lately))),
  ]);
  const aside = note(say(`before → since ${since}`, `此前 → ${since}以来`));
  return panel("rising-keywords", say("Rising keywords", "上升关键词"), aside, rows);
}
