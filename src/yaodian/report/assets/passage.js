// One document, with its keywords highlighted. A long text shows a passage until it is opened.

import { fill, html } from "./dom.js";
import { highlighted } from "./highlight.js";
import { say, when } from "./language.js";
import { button, linkTo, note } from "./widgets.js";

const PASSAGE_CHARACTERS = 160;
const LEAD_IN_CHARACTERS = 30;

// `find` gives the spans in a text that the reader has searched for.
export function documentBody(row, { withTime = false, find = () => [] }) {
  const { title = "", text = "", title_spans: titleSpans = [], text_spans: textSpans = [] } = row;
  const found = find(text);
  const firstFound = found[0]?.[0] ?? 0;
  const from =
    firstFound > PASSAGE_CHARACTERS - LEAD_IN_CHARACTERS ? firstFound - LEAD_IN_CHARACTERS : 0;
  const body = html("p.text");
  const toggle = button(".link", "", () => draw(!body.classList.contains("whole")));
  function draw(isWhole) {
    const passage = isWhole ? [] : [from, PASSAGE_CHARACTERS];
    fill(
      body,
      highlighted(text, [...found, ...textSpans], ...passage),
      isWhole && row.is_cut && "…",
    );
    body.classList.toggle("whole", isWhole);
    toggle.setAttribute("aria-expanded", isWhole);
    fill(toggle, isWhole ? say("Less", "收起") : say("More", "展开"));
  }
  draw(false);
  return html(
    "div.document",
    title && html("h4", highlighted(title, [...find(title), ...titleSpans])),
    text ? body : !title && note(say("(no text)", "（没有内容）")),
    html(
      "p.note.byline",
      withTime && row.time && html("span", when(row.time, "minute")),
      row.source && html("span", row.source),
      linkTo(row.url, say("Original ↗", "原文 ↗")),
      Array.from(text).length > PASSAGE_CHARACTERS && toggle,
    ),
  );
}
