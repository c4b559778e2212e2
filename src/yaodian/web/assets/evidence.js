// Why a keyword scored as it did, by each method's own evidence.

import { html } from "../../report/assets/dom.js";
import { number, say } from "../../report/assets/language.js";
import { meter, note } from "../../report/assets/widgets.js";

const REASONS_SHOWN = 8;

const methodFacts = () => ({
  auto: [
    say("Default", "默认"),
    say(
      "A trained model weighs each trait against a typical phrase of this text. Blue raises the score, and red lowers it.",
      "模型把各项特征与文中的一般词语相比：蓝色加分，红色减分。",
    ),
  ],
  ltwpr: [
    "LTWPR",
    say(
      "The score is the word's PageRank in the word graph, weighted up if it is in the title.",
      "得分是该词在词图中的 PageRank 值，出现在标题中则加权。",
    ),
  ],
  textrank: [
    "TextRank",
    say(
      "The score is the sum of its words' PageRanks among neighbouring words.",
      "得分是各词在共现图中的 PageRank 值之和。",
    ),
  ],
  rake: [
    "RAKE",
    say(
      "Each word scores its degree over its frequency, and the phrase their sum.",
      "每个词的得分是度与词频之比，短语得分是各词之和。",
    ),
  ],
  "rake-mean": [
    say("Improved RAKE", "改进的 RAKE"),
    say(
      "As RAKE, with the mean of the words' scores, so that length alone does not win.",
      "与 RAKE 相同，但取各词得分的平均值，长短语不再占优。",
    ),
  ],
  tfidf: [
    "TF-IDF",
    say(
      "The score is how common the word is here, times how rare it is in other news.",
      "得分是该词在本文中的频率乘以它在其他新闻中的稀有度。",
    ),
  ],
});

const CHINESE_FEATURES = {
  frequency: "出现频率",
  title: "标题",
  position: "出现位置",
  shape: "词形与长度",
  "part of speech": "词性",
  rarity: "稀有度",
  boundaries: "是否独立成词",
  "longer and shorter forms": "更长或更短的说法",
  "first cut": "初选得分",
  "kind of text": "文本类型",
  "other news": "在其他新闻中的用法",
  "record as a tag": "以往是否常作标签",
  "your own tags": "自有标签",
};
const featureName = (name) => say(name, CHINESE_FEATURES[name] ?? name);

export const methodName = (method) => methodFacts()[method]?.[0] ?? method;

const brief = (value) =>
  Number.isInteger(value) ? number(value) : String(Number(value.toPrecision(3)));

function bars(heading, rows) {
  const shown = rows.slice(0, REASONS_SHOWN);
  const largest = Math.max(...shown.map(([, value]) => Math.abs(value))) || 1;
  const row = ([name, value]) =>
    html(
      value < 0 ? "li.against" : "li",
      html("span", name),
      meter(Math.abs(value) / largest),
      html("span.count", brief(value)),
    );
  return shown.length > 0 && [html("h4", heading), html("ul.bars", shown.map(row))];
}

export function evidenceView(method, keyword, place) {
  const { rank, tf, idf, neighbours = [], words = [], features = [] } = keyword.evidence;
  const isInTitle = keyword.spans.some(([field]) => field === "title");
  const facts = [
    [say("Score", "得分"), brief(keyword.score)],
    [say("Mentions", "出现次数"), number(keyword.count)],
    [say("In the title", "见于标题"), isInTitle ? say("Yes", "是") : say("No", "否")],
    ...Object.entries({ PageRank: rank, TF: tf, IDF: idf }).flatMap(([name, value]) =>
      value == null ? [] : [[name, brief(value)]],
    ),
  ];
  return [
    html(
      "h3.keyword",
      keyword.text,
      " ",
      html(
        "small",
        say(`${methodName(method)}, no. ${place}`, `${methodName(method)}，第 ${place} 名`),
      ),
    ),
    html(
      "dl.facts",
      facts.map(([name, value]) => html("div", html("dt", name), html("dd", value))),
    ),
    note(methodFacts()[method]?.[1]),
    bars(
      say("What counted most", "影响最大的特征"),
      features.map(({ name, effect }) => [featureName(name), effect]),
    ),
    bars(
      say("Its strongest links", "联系最紧的词"),
      neighbours.map(({ text, weight }) => [text, weight]),
    ),
    bars(
      say("Its words' scores", "各词得分"),
      words.map(({ text, score }) => [text, score]),
    ),
  ];
}
