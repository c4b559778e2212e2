// The small parts that the report and the app are both made of.

import { fill, html } from "./dom.js";
import { isChinese, say, setLanguage } from "./language.js";

export const button = (selector, label, onclick, attributes = {}) =>
  html(`button${selector}`, { type: "button", onclick, ...attributes }, label);

export const note = (...content) => html("p.note", content);
export const emptyState = (...content) => html("p.empty", content);
export const meter = (share) => html("span.meter", { style: { "--share": share } });

export function panel(name, heading, aside, ...content) {
  const header = html("header", html("h2", heading), aside);
  return html(`section.panel.${name}`, { "aria-label": heading }, header, content);
}

export function topBar(middle, redraw) {
  const switchLanguage = () => {
    setLanguage(isChinese() ? "en" : "zh");
    redraw();
    document.querySelector(".language").focus();
  };
  return html(
    "header.top-bar",
    html("span.brand", html("span.seal", { lang: "zh-Hans" }, "要点"), "Yaodian"),
    middle,
    button(".language", say("中文", "English"), switchLanguage, { lang: say("zh-Hans", "en") }),
  );
}

// `options` are [value, text] pairs.
export function dropdown(label, options, chosen, onpick) {
  const onchange = (event) => onpick(options[event.target.selectedIndex][0]);
  const items = options.map(([value, text]) =>
    html("option", { selected: value === chosen }, text),
  );
  return html("select", { "aria-label": label, onchange }, items);
}

export function segments(label, options, chosen, onpick) {
  const pick = (picked) => {
    buttons.forEach((one, at) => one.setAttribute("aria-pressed", options[at][0] === picked));
    onpick(picked);
  };
  const buttons = options.map(([value, text]) =>
    button("", text, () => pick(value), { "aria-pressed": value === chosen }),
  );
  return html("div.segments", { role: "group", "aria-label": label }, buttons);
}

// Draws `step` items at a time, so that a list of any length opens at once.
export function growingList(list, items, step, draw) {
  let shown = 0;
  const more = button(".more", "", () => grow().focus({ preventScroll: true }));
  function grow() {
    const added = items.slice(shown, (shown += step)).map(draw);
    list.append(...added);
    const left = items.length - shown;
    more.hidden = left <= 0;
    fill(more, say(`Show more (${left} left)`, `显示更多（还有 ${left} 条）`));
    if (shown > step) added[0].tabIndex = -1;
    return added[0];
  }
  grow();
  return more;
}

// Only web addresses become links: `javascript:` and the like stay plain text.
export function linkTo(url, ...content) {
  if (!/^https?:\/\//i.test(url ?? "")) return null;
  return html("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, content);
}
