// The events, each of which opens into its posts.

import { sparkline } from "./charts.js";
import { fill, html } from "./dom.js";
import { between, counted, number, say, when } from "./language.js";
import { documentBody } from "./passage.js";
import { button, growingList, note, panel, segments } from "./widgets.js";

const EVENTS_AT_FIRST = 12;
const EVENTS_AT_A_TIME = 30;
const POSTS_AT_A_TIME = 10;

const moment = (event) => (event.date ? Date.parse(event.date) : Number.MAX_SAFE_INTEGER);
const byTime = (events) => events.toSorted((a, b) => moment(a) - moment(b));

// `report.events` comes most important first. The timeline begins with those and fills in the rest.
export function eventsPanel(report) {
  const { events } = report;
  const isDated = events.some((event) => event.start);
  const items = new Map();
  const list = html(isDated ? "ol.timeline" : "ol.timeline.undated");
  const aside = note();
  let [shown, order] = [EVENTS_AT_FIRST, isDated ? "time" : "size"];

  const more = button(".more", say("Show more events", "显示更多事件"), () => {
    const next = events[shown];
    shown += EVENTS_AT_A_TIME;
    draw();
    items.get(next).querySelector("summary").focus();
  });
  function draw() {
    const chosen = events.slice(0, shown);
    for (const event of chosen) if (!items.has(event)) items.set(event, eventItem(event, report));
    fill(
      list,
      (order === "time" ? byTime(chosen) : chosen).map((event) => items.get(event)),
    );
    more.hidden = shown >= events.length;
    const [part, all] = [number(chosen.length), number(report.event_count)];
    fill(
      aside,
      part !== all && say(`the top ${part} of ${all}`, `共 ${all} 个，显示前 ${part} 个`),
    );
  }
  draw();

  const orders = [
    ["time", say("By time", "按时间")],
    ["size", say("By importance", "按重要性")],
  ];
  const chooser = segments(say("Order", "排序"), orders, order, (picked) => {
    order = picked;
    draw();
  });
  const heading = isDated ? say("Event timeline", "事件时间线") : say("Events", "事件");
  return panel("events", heading, [aside, isDated && chooser], list, more);
}

function eventItem(event, report) {
  const spansYears = report.first?.slice(0, 4) !== report.last?.slice(0, 4);
  const facts = [
    counted(event.count, "post", "篇"),
    event.start?.slice(0, 10) !== event.end?.slice(0, 10) && between(event.start, event.end, "day"),
    event.keywords.join(say(", ", "、")),
  ];
  const summary = html(
    "summary",
    html(
      "span.date",
      event.date && [when(event.date, "day"), spansYears && html("small", event.date.slice(0, 4))],
    ),
    html("span.dot", { style: { "--size": Math.sqrt(event.count / report.largest_event) } }),
    html(
      "span.headline",
      html("h3", event.title),
      html("span.note", facts.filter(Boolean).join(" · ")),
    ),
    report.periods && sparkline(event.series),
  );
  const details = html("details", summary);
  details.addEventListener("toggle", () => details.append(eventPosts(event, report)), {
    once: true,
  });
  return html("li", details);
}

function eventPosts(event, report) {
  const posts = html("ol.posts");
  const post = (at) => html("li", documentBody(report.documents[at], { withTime: true }));
  const [missing, engagement] = [event.count - event.posts.length, number(event.engagement)];
  return html(
    "div.opened",
    event.summary && html("p.summary", event.summary),
    event.engagement > 0 &&
      note(say(`${engagement} reposts, comments and likes`, `转发、评论和点赞共 ${engagement} 次`)),
    posts,
    growingList(posts, event.posts, POSTS_AT_A_TIME, post),
    missing > 0 &&
      note(
        say(
          `${number(missing)} more are not in this file.`,
          `另有 ${number(missing)} 篇未收入本文件。`,
        ),
      ),
  );
}
