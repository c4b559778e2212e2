// Spans count code points, as Python does, while JavaScript's strings count UTF-16 units.

import { html } from "./dom.js";

// `spans` are [start, end, make]; `make` turns the text into an element. Of two that overlap,
// the earlier in the list wins.
export function highlighted(text, spans, from = 0, length = Infinity) {
  const characters = Array.from(text);
  const to = Math.min(characters.length, from + length);
  const owners = new Array(characters.length);
  for (const span of spans) {
    const [start, end] = span;
    if (!owners.slice(start, end).some(Boolean)) owners.fill(span, start, end);
  }
  const parts = [from > 0 && "…"];
  for (let start = from, end = from; start < to; start = end) {
    while (end < to && owners[end] === owners[start]) end++;
    const piece = characters.slice(start, end).join("");
    parts.push(owners[start] ? (owners[start][2] ?? plainMark)(piece) : piece);
  }
  return [...parts, to < characters.length && "…"];
}

const plainMark = (text) => html("mark", text);
const matchMark = (text) => html("mark.match", text);

// Where the words occur in a text that has been folded as they have.
export function matchSpans(folded, words) {
  const spans = [];
  for (const word of words) {
    const size = Array.from(word).length;
    let start = 0;
    for (const gap of folded.split(word).slice(0, -1)) {
      start += Array.from(gap).length;
      spans.push([start, (start += size), matchMark]);
    }
  }
  return spans;
}
