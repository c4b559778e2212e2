// Calls to the server, and how their failures are shown.

import { fill, html } from "../../report/assets/dom.js";
import { say } from "../../report/assets/language.js";
import { messageInChinese, messageInEnglish } from "./messages.js";

export const serverFacts = JSON.parse(document.getElementById("data").textContent);

// The token lasts as long as the tab, and travels only in a header.
export const rememberToken = (token) => sessionStorage.setItem("token", token);

export async function call(path, { method = "GET", json, body, signal } = {}) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (json) [body, headers["Content-Type"]] = [JSON.stringify(json), "application/json"];
  const reply = await fetch(path, { method, headers, body, signal }).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error(
      say(
        "The server does not answer. Is yaodian serve still running?",
        "服务器没有响应，请确认 yaodian serve 仍在运行。",
      ),
    );
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `HTTP ${reply.status}`), { status: reply.status });
}

export const ask = async (path, options) => (await call(path, options)).json();

export const worded = (message) =>
  say(messageInEnglish(message), messageInChinese(message, serverFacts.chinese));

export const failure = (message) =>
  html(
    "p.notice.failure",
    { role: "alert" },
    html("b", say("That did not work: ", "未能完成：")),
    worded(message),
  );

// Gives a function that fills `place` with what some work returns, or with its error. Starting
// new work abandons the old, so a slow answer never covers a newer one.
export function latestInto(place) {
  let running;
  return async (work) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    place.setAttribute("aria-busy", true);
    const content = await work(signal).catch((error) => failure(error.message));
    if (signal.aborted) return;
    place.removeAttribute("aria-busy");
    fill(place, content);
  };
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await call(path)).blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
