// The top of a report: its headline figures, its volume over time and its categories.

import { ACCENT, NEUTRAL, PALETTE, ring, stackedColumns } from "./charts.js";
import { html } from "./dom.js";
import { between, counted, labelName, number, percent, say, when } from "./language.js";
import { periodName, perPeriod } from "./periods.js";
import { button, note, panel } from "./widgets.js";

const TECH_SECTION = "科技";
const sum = (values) => values.reduce((total, value) => total + value, 0);

export function masthead(report) {
  const { total, tech, first, last, event_count: events } = report;
  const figure = (value, name) => html("div", html("dt", name), html("dd", value));
  return html(
    "header.masthead",
    html(
      "div",
      html("h1", report.title || say("News report", "新闻要点报告")),
      note([first && between(first, last, "date"), report.sources].filter(Boolean).join(" · ")),
    ),
    html(
      "dl.figures",
      figure(number(total), say("Documents", "篇文档")),
      events > 0 && figure(number(events), say("Events", "个事件")),
      report.categories.length > 0 &&
        figure(percent(tech.count / total), say("Technology news", "科技新闻占比")),
    ),
  );
}

// The categories that get a colour of their own, and one layer for all the rest.
export function categoryLayers({ categories, total, periods }) {
  const colours = PALETTE.values();
  const layers = categories.map((category) => ({
    ...category,
    name: labelName(category.label),
    colour: category.label === TECH_SECTION ? ACCENT : colours.next().value,
  }));
  const rest = {
    name: layers.length ? say("Other", "其他") : say("Documents", "文档"),
    colour: NEUTRAL,
    count: total - sum(layers.map((layer) => layer.count)),
    series: periods?.counts.map((all, at) => all - sum(layers.map((layer) => layer.series[at]))),
  };
  return rest.count ? [...layers, rest] : layers;
}

export function volumePanel({ periods, tech }, layers, show) {
  const heading = say("Coverage over time", "发稿走势");
  const describe = (at) => [
    periodName(periods, at),
    counted(periods.counts[at], "document", "篇") +
      say(
        `, ${number(tech.series[at])} on technology`,
        `，其中科技新闻 ${number(tech.series[at])} 篇`,
      ),
  ];
  const chart = stackedColumns(
    heading,
    periods.starts.map((start) => when(start, periods.unit)),
    layers.map(({ name, series, colour }) => ({
      label: name,
      data: series,
      backgroundColor: colour,
    })),
    { heading: describe, onpick: (period) => show({ period }) },
  );
  const { uncharted } = periods;
  const aside = [
    perPeriod(periods),
    uncharted > 0 &&
      say(
        `; leaves out ${number(uncharted)} with no time or one far from the rest`,
        `；${number(uncharted)} 篇没有时间或时间相隔太远，未计入`,
      ),
  ];
  return panel("volume", heading, note(aside), chart);
}

export function categoriesPanel({ total, tech }, layers, show) {
  const heading = say("Categories", "类别构成");
  const entry = ({ label, name, colour, count }) =>
    html(
      "li",
      { style: { "--colour": colour } },
      label === undefined ? html("span.name", name) : button(".name", name, () => show({ label })),
      html("span.count", number(count)),
      html("b", percent(count / total)),
    );
  const column = (key) => layers.map((layer) => layer[key]);
  const chart = ring(heading, column("name"), column("count"), column("colour"));
  const techShare = `${number(tech.count)} (${percent(tech.count / total)})`;
  const techLine = say(
    `Picked by the technology filter: ${techShare}`,
    `筛选出的科技新闻：${techShare}`,
  );
  const mix = html("div.mix", chart, html("ul.legend", layers.map(entry)));
  return panel(
    "categories",
    heading,
    null,
    mix,
    tech.count > 0 && button(".link", techLine, () => show({ isTech: true })),
  );
}
