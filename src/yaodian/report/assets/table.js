// The searchable table of documents.

import { fill, html } from "./dom.js";
import { matchSpans } from "./highlight.js";
import { counted, hasClock, labelName, number, say, when } from "./language.js";
import { documentBody } from "./passage.js";
import { periodName } from "./periods.js";
import { button, dropdown, emptyState, growingList, panel } from "./widgets.js";

const ROWS_AT_A_TIME = 20;

// Lower case, half width and Simplified, by the pairs of characters that the report brings along.
function folding([variants, plain]) {
  const pattern = new RegExp(`[${variants}]`, "g");
  const folded = new Map(Array.from(variants, (variant, at) => [variant, plain[at]]));
  return (text) => text.replace(pattern, (variant) => folded.get(variant));
}

// Gives the panel, and a function with which other panels narrow it to what was clicked.
export function documentsPanel(report) {
  const { documents } = report;
  const fold = folding(report.folding);
  const [controls, results] = [html("div.controls"), html("div")];
  const status = html("p.note", { role: "status" });
  let filter = {};
  let searchable;

  function passes(row, at, words) {
    const { label, period, keyword, isTech } = filter;
    return (
      (label === undefined || row.label === label) &&
      (period === undefined || row.period === period) &&
      (keyword === undefined || row.keywords?.includes(keyword)) &&
      (!isTech || row.tech) &&
      words.every((word) => searchable[at].includes(word))
    );
  }

  function narrow(change) {
    Object.assign(filter, change);
    const words = fold(filter.query ?? "")
      .split(/\s+/)
      .filter(Boolean);
    if (words.length) searchable ??= documents.map((row) => fold(allText(row)));
    const rows = documents.filter((row, at) => passes(row, at, words));
    const sought = filter.keyword ? [...words, fold(filter.keyword)] : words;
    const find = (text) => matchSpans(fold(text), sought);
    const all = counted(documents.length, "document", "篇");
    fill(
      status,
      rows.length < documents.length
        ? say(`${number(rows.length)} of ${all}`, `${number(rows.length)} 篇，共 ${all}`)
        : all,
    );
    fill(results, rows.length ? documentTable(report, rows, find, show) : nothingFound(show));
  }

  function reset(wanted) {
    filter = {};
    narrow(wanted);
    fill(controls, filterControls(report, filter, narrow, show));
  }

  function show(wanted) {
    reset(wanted);
    element.focus({ preventScroll: true });
    element.scrollIntoView();
  }

  const element = panel("documents", say("Documents", "全部文档"), status, controls, results);
  element.tabIndex = -1;
  reset({});
  return { element, show };
}

const allText = (row) => [row.title, row.text, row.source, ...(row.keywords ?? [])].join("\n");

function filterControls({ documents, periods, tech }, filter, narrow, show) {
  const labels = [...new Set(documents.map((row) => row.label))].filter(Boolean).sort();
  const search = say("Search the documents", "搜索文档");
  const oninput = (event) => narrow({ query: event.target.value });
  const onchange = (event) => narrow({ isTech: event.target.checked });
  const chooser = (key, name, everything, options) =>
    dropdown(name, [[undefined, everything], ...options], filter[key], (value) =>
      narrow({ [key]: value }),
    );
  const dropKeyword = () => show({ ...filter, keyword: undefined });
  return [
    html("input", {
      type: "search",
      value: filter.query,
      placeholder: search,
      "aria-label": search,
      oninput,
    }),
    labels.length > 1 &&
      chooser(
        "label",
        say("Category", "类别"),
        say("All categories", "全部类别"),
        labels.map((label) => [label, labelName(label)]),
      ),
    periods &&
      chooser(
        "period",
        say("Period", "时段"),
        say("Any time", "全部时间"),
        periods.starts.map((_, at) => [at, periodName(periods, at)]),
      ),
    tech.count > 0 &&
      html(
        "label.check",
        html("input", { type: "checkbox", checked: filter.isTech, onchange }),
        say("Technology only", "只看科技"),
      ),
    filter.keyword &&
      button(".chip.chosen", `${filter.keyword} ×`, dropKeyword, {
        title: say("Remove this filter", "取消筛选"),
      }),
  ];
}

const nothingFound = (show) =>
  emptyState(
    say("No document matches. ", "没有符合条件的文档。"),
    button(".link", say("Clear the filters", "清除筛选"), () => show({})),
  );

function documentTable({ first, categories }, rows, find, show) {
  const hasLabels = categories.length > 0;
  const keywordChip = (keyword) => button(".chip", keyword, () => show({ keyword }));
  const tableRow = (row) =>
    html(
      "tr",
      first &&
        html(
          "td.time",
          row.time && [
            when(row.time, "date"),
            hasClock(row.time) && html("small", row.time.slice(11, 16)),
          ],
        ),
      html("td", documentBody(row, { find })),
      hasLabels && html("td.label", labelName(row.label), row.tech && techBadge()),
      html("td.chips", row.keywords?.map(keywordChip)),
    );
  const headings = [
    first && say("Time", "时间"),
    say("Document", "内容"),
    hasLabels && say("Category", "类别"),
    say("Keywords", "关键词"),
  ];
  const head = html(
    "thead",
    html(
      "tr",
      headings.filter(Boolean).map((name) => html("th", { scope: "col" }, name)),
    ),
  );
  const body = html("tbody");
  return [html("table.rows", head, body), growingList(body, rows, ROWS_AT_A_TIME, tableRow)];
}

export const techBadge = () => html("span.badge", say("tech", "科技新闻"));

export function leftOutNotice({ total, documents, events, event_count: eventCount, shortened }) {
  const [kept, all, cut] = [documents.length, total, shortened].map(number);
  const sentences = [
    documents.length < total &&
      say(
        `To stay small, this report lists ${kept} of the ${all} documents: posts from each event first, then the most shared, then an even sample.`,
        `为控制文件大小，本报告列出 ${all} 篇文档中的 ${kept} 篇：先取各事件的文档，再取互动最多的，其余均匀抽样。`,
      ),
    shortened > 0 &&
      say(
        `Long texts cut short, and searched only that far: ${cut}.`,
        `${cut} 篇长文只保留开头，搜索也只到此为止。`,
      ),
    events.length < eventCount &&
      say(
        `The timeline has the top ${number(events.length)} of ${number(eventCount)} events.`,
        `时间线收录 ${number(eventCount)} 个事件中的前 ${number(events.length)} 个。`,
      ),
  ].filter(Boolean);
  const assurance = say("Charts and counts cover every document.", "图表和统计涵盖全部文档。");
  return (
    sentences.length > 0 && html("p.notice.left-out", [...sentences, assurance].join(say(" ", "")))
  );
}
