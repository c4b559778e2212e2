// Search the library, filter it, and correct a category with one click.

import { fill, html } from "../../report/assets/dom.js";
import { highlighted } from "../../report/assets/highlight.js";
import { counted, labelName, number, say, when } from "../../report/assets/language.js";
import { techBadge } from "../../report/assets/table.js";
import {
  button,
  dropdown,
  emptyState,
  growingList,
  linkTo,
  note,
  panel,
} from "../../report/assets/widgets.js";
import { ask, failure, latestInto } from "./client.js";

const HITS_ASKED = 100;
const HITS_AT_A_TIME = 20;
const TYPING_PAUSE_MILLISECONDS = 200;
const ANOTHER_NAME = Symbol();

// Outside the view, so that it outlasts a change of tab or language.
const sought = {};

export function libraryView() {
  const place = html("div");
  latestInto(place)(async (signal) => {
    const overview = await ask("/api/library", { signal });
    const content = overview.documents
      ? searchArea(overview)
      : emptyState(
          say(
            "The library is empty. Fill it with yaodian collect.",
            "资料库还是空的，请先用 yaodian collect 收集文档。",
          ),
        );
    return panel(
      "library",
      say("Library", "资料库"),
      note(counted(overview.documents, "document", "篇文档")),
      content,
    );
  });
  return place;
}

function searchArea({ categories, sites, labels }) {
  const results = html("div");
  const showResults = latestInto(results);
  let pause;
  const search = (change) => {
    Object.assign(sought, change);
    clearTimeout(pause);
    pause = setTimeout(
      () => showResults((signal) => hitList(labels, signal)),
      "q" in change ? TYPING_PAUSE_MILLISECONDS : 0,
    );
  };
  const field = (name, type, label) =>
    html("input", {
      type,
      value: sought[name],
      placeholder: label,
      "aria-label": label,
      oninput: (event) => search({ [name]: event.target.value }),
    });
  const chooser = (name, label, everything, counts, nameOf) => {
    const options = counts.map(([value, count]) => [value, `${nameOf(value)} (${number(count)})`]);
    return (
      counts.length > 0 &&
      dropdown(label, [[undefined, everything], ...options], sought[name], (value) =>
        search({ [name]: value }),
      )
    );
  };
  const onlyTech = html("input", {
    type: "checkbox",
    checked: sought.tech,
    onchange: (event) => search({ tech: event.target.checked }),
  });
  search({});
  const controls = html(
    "div.controls",
    { role: "search" },
    field("q", "search", say("Search the library", "搜索资料库")),
    chooser(
      "category",
      say("Category", "类别"),
      say("All categories", "全部类别"),
      categories,
      labelName,
    ),
    chooser("site", say("Site", "来源"), say("All sites", "全部来源"), sites, String),
    html(
      "span.check",
      field("since", "date", say("From", "起始日期")),
      "–",
      field("until", "date", say("To", "截止日期")),
    ),
    html("label.check", onlyTech, say("Technology only", "只看科技")),
  );
  return [controls, results];
}

async function hitList(labels, signal) {
  const query = new URLSearchParams(
    Object.entries({ ...sought, k: HITS_ASKED, details: true }).filter(([, value]) => value),
  );
  const { results } = await ask(`/api/search?${query}`, { signal });
  if (!results.length)
    return emptyState(
      say(
        "Nothing matches. Try other words, or fewer filters.",
        "没有找到结果，请换个词或减少筛选条件。",
      ),
    );
  const list = html("ol.hits");
  const isCut = results.length === HITS_ASKED;
  const amount = isCut
    ? say(`The first ${HITS_ASKED}`, `前 ${HITS_ASKED} 篇`)
    : counted(results.length, "document", "篇");
  const order = query.get("q")?.trim()
    ? say(", best first", "，按相关程度排列")
    : say(", newest first", "，最新的在前");
  return [
    html("p.note.found", { role: "status" }, amount, order),
    list,
    growingList(list, results, HITS_AT_A_TIME, (hit) => hitItem(hit, labels)),
  ];
}

function hitItem(hit, labels) {
  const matched = hit.matched.join(say(", ", "、"));
  const facts = [
    hit.time && when(hit.time, "minute"),
    hit.site,
    matched &&
      (hit.level === "related" ? say("related words: ", "相关词：") : say("matched: ", "匹配：")) +
        matched,
    hit.reprints?.length && counted(hit.reprints.length, "reprint", "篇转载"),
  ];
  const byline = html(
    "p.note.byline",
    facts.filter(Boolean).map((fact) => html("span", fact)),
    linkTo(hit.url, say("Original ↗", "原文 ↗")),
  );
  const about = html(
    "div",
    hit.title && html("h3", hit.title),
    html("p.text", highlighted(hit.snippet, hit.marks)),
    byline,
  );
  return html("li", about, categoryPicker(hit, labels));
}

function categoryPicker(hit, labels) {
  const [choices, outcome] = [html("div.controls"), html("div.note", { role: "status" })];
  const offered = new Set([hit.category, ...hit.likely].filter(Boolean));

  async function correct(label) {
    try {
      Object.assign(hit, await ask("/api/label", { method: "POST", json: { id: hit.id, label } }));
    } catch (error) {
      return fill(outcome, failure(error.message));
    }
    if (hit.category) offered.add(hit.category);
    if (hit.category && !labels.includes(hit.category)) labels.push(hit.category);
    draw();
    choices.querySelector(".chosen")?.focus();
  }

  function pickOther(label) {
    const name = label === ANOTHER_NAME ? prompt(say("The category's name", "类别名称")) : label;
    if (name) correct(name);
    else draw();
  }

  function draw() {
    const chip = (label) => {
      const isChosen = label === hit.category;
      return button(isChosen ? ".chip.chosen" : ".chip", labelName(label), () => correct(label), {
        "aria-pressed": isChosen,
      });
    };
    const others = [
      [undefined, say("Other…", "其他…")],
      ...labels.filter((label) => !offered.has(label)).map((label) => [label, labelName(label)]),
      [ANOTHER_NAME, say("Type a name…", "输入名称…")],
    ];
    fill(
      choices,
      [...offered].map(chip),
      dropdown(say("Another category", "其他类别"), others, undefined, pickOther),
    );
    fill(
      outcome,
      hit.tech && techBadge(),
      hit.corrected && [
        say("Corrected. ", "已更正。"),
        button(".link", say("Undo", "撤销"), () => correct(null)),
      ],
    );
  }

  draw();
  return html(
    "div.filing",
    { role: "group", "aria-label": say("Category", "类别") },
    choices,
    outcome,
  );
}
