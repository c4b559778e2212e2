// Paste an article: its keywords in place, each method's list, and the reasons.

import { fill, html } from "../../report/assets/dom.js";
import { highlighted } from "../../report/assets/highlight.js";
import { labelName, percent, say } from "../../report/assets/language.js";
import { button, emptyState, meter, note, panel } from "../../report/assets/widgets.js";
import { ask, latestInto, serverFacts } from "./client.js";
import { evidenceView, methodName } from "./evidence.js";
import { wordGraph } from "./wordgraph.js";

const KEYWORDS_COMPARED = 10;
const GRAPH_WORDS = 30;
const SAMPLE = {
  title: "澜川首条固态电池生产线投产，电动汽车续航有望突破一千公里",
  text: `3月12日，岚峰能源在澜川高新区建成的固态电池生产线正式投产，年产能可装配两万辆电动汽车。
固态电池用固态电解质取代电解液，不易起火，能量密度比现有锂电池高出约六成。岚峰能源表示，装上这种电池的电动汽车续航可以突破一千公里，冬季续航衰减也明显减轻。
成本仍是固态电池普及的主要障碍。固态电解质对水分极为敏感，生产线必须保持干燥，目前每度电的成本约为普通锂电池的三倍。岚峰能源计划在两年内把良品率提高到九成，并与三家汽车厂商联合开展道路测试。`,
};

// Outside the view, so that it outlasts a change of tab or language.
const draft = { title: "", text: "" };

export function articleView() {
  const results = html("div.stack");
  const showResults = latestInto(results);
  const analyse = () => showResults((signal) => analysed({ ...draft }, signal));
  const field = (tag, name, label, more) =>
    html(tag, {
      "aria-label": label,
      placeholder: label,
      oninput: (event) => (draft[name] = event.target.value),
      ...more,
    });
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && analyse();
  const title = field("input", "title", say("Title (optional)", "标题（可不填）"));
  const text = field(
    "textarea",
    "text",
    say("Paste an article, in Chinese or English", "粘贴一篇中文或英文文章"),
    { rows: 5, onkeydown },
  );
  function load(article) {
    [title.value, text.value] = [article.title, article.text];
    Object.assign(draft, article);
    analyse();
  }
  const onsubmit = (event) => {
    event.preventDefault();
    analyse();
  };
  const actions = html(
    "div.controls",
    html("button.primary", say("Find keywords", "提取关键词")),
    button(".link", say("Try an example", "试试示例"), () => load(SAMPLE)),
  );
  load(draft);
  return html("div.stack", html("form.panel.editor", { onsubmit }, title, text, actions), results);
}

async function analysed(article, signal) {
  if (!(article.title + article.text).trim()) {
    return emptyState(
      say(
        "Paste an article to see what it is about, and why.",
        "粘贴一篇文章，看看它讲什么，以及每个关键词为什么入选。",
      ),
    );
  }
  const run = async (job, options) =>
    (
      await ask(`/api/${job}`, {
        method: "POST",
        json: { documents: [article], ...options },
        signal,
      })
    ).results[0];
  const [category, verdict, ...lists] = await Promise.all([
    run("classify"),
    run("tech"),
    ...serverFacts.methods.map((method) =>
      run("keywords", {
        method,
        k: method === "ltwpr" ? GRAPH_WORDS : KEYWORDS_COMPARED,
        explain: true,
      }),
    ),
  ]);
  const found = Object.fromEntries(
    serverFacts.methods.map((method, at) => [method, lists[at].keywords]),
  );
  if (!lists.some((list) => list.keywords.length)) {
    return emptyState(
      say("No keywords were found. Try a longer text.", "没有找到关键词，请换一段更长的文字。"),
    );
  }
  return comparison(article, found, filing(category, verdict));
}

function filing(category, verdict) {
  const filed = category.label && `${labelName(category.label)} ${percent(category.score)}`;
  const tech = verdict.tech
    ? say("technology news", "属于科技新闻")
    : say("not technology news", "不属于科技新闻");
  return note([filed, verdict.tech != null && tech].filter(Boolean).join(" · "));
}

function comparison(article, found, filed) {
  const [reading, reasons, lists] = [
    html("article.reading"),
    html("div", { "aria-live": "polite" }),
    html("div.methods"),
  ];
  const graph = wordGraph(found.ltwpr, (keyword) => pick("ltwpr", keyword));
  const buttons = new Map();

  function pick(method, chosen) {
    const listed = new Set([chosen, ...found[method].slice(0, KEYWORDS_COMPARED)]);
    fill(
      reading,
      markedArticle(article, listed, chosen, (keyword) => pick(method, keyword)),
    );
    fill(reasons, evidenceView(method, chosen, found[method].indexOf(chosen) + 1));
    graph.stress(chosen.text);
    reasons.scrollIntoView({ block: "nearest" });
    for (const [keyword, element] of buttons) {
      element.setAttribute("aria-pressed", keyword === chosen);
      element.classList.toggle("same", keyword.text === chosen.text);
    }
  }

  function methodList([method, keywords]) {
    const entry = (keyword) => {
      const content = [
        html("span", keyword.canonical ?? keyword.text),
        meter(keyword.score / keywords[0].score),
      ];
      buttons.set(
        keyword,
        button("", content, () => pick(method, keyword)),
      );
      return html("li", buttons.get(keyword));
    };
    const name = methodName(method);
    const entries = keywords.slice(0, KEYWORDS_COMPARED).map(entry);
    return html(
      "div",
      html("h3", name),
      entries.length ? html("ol", { "aria-label": name }, entries) : note(say("None", "无")),
    );
  }

  fill(lists, Object.entries(found).map(methodList));
  const [method, [best]] = Object.entries(found).find(([, keywords]) => keywords.length);
  pick(method, best);
  const graphHint = note(
    say(
      "A larger word ranks higher; a thicker line is a stronger link",
      "词越大排名越高，线越粗联系越紧",
    ),
  );
  return html(
    "div.workbench",
    panel("text", say("Keywords in the text", "文中的关键词"), filed, reading),
    panel("reasons", say("Why this keyword", "入选理由"), null, reasons),
    panel(
      "compared",
      say("Methods side by side", "各方法对比"),
      note(say("Pick a keyword to see its reasons", "点选关键词查看理由")),
      lists,
    ),
    found.ltwpr.length > 1 &&
      panel("graph", say("LTWPR's word graph", "LTWPR 词图"), graphHint, graph.element),
  );
}

function markedArticle(article, keywords, chosen, pick) {
  const spansIn = (field) =>
    [...keywords].flatMap((keyword) => {
      const mark = (text) =>
        html(keyword === chosen ? "mark.match" : "mark", { onclick: () => pick(keyword) }, text);
      return keyword.spans
        .filter(([where]) => where === field)
        .map(([, start, end]) => [start, end, mark]);
    });
  return [
    html("h3", highlighted(article.title, spansIn("title"))),
    html("p", highlighted(article.text, spansIn("text"))),
  ];
}
