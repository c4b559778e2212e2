// The app's frame: its tabs, and the gate in front of them when the server has a token.

import { fill, html } from "../../report/assets/dom.js";
import { say, setLanguage } from "../../report/assets/language.js";
import { note, topBar } from "../../report/assets/widgets.js";
import { articleView } from "./article.js";
import { call, failure, rememberToken, serverFacts } from "./client.js";
import { libraryView } from "./library.js";
import { referenceView } from "./reference.js";
import { takeFiles, uploadView } from "./upload.js";

const tabs = () => [
  ["article", say("Article", "单篇分析"), articleView],
  ["file", say("File", "文件分析"), uploadView],
  ...(serverFacts.has_library ? [["library", say("Library", "资料库"), libraryView]] : []),
  ["api", "API", referenceView],
];

let isAdmitted = !serverFacts.needs_token;

function drawApp() {
  const wanted = location.hash.slice(1) || (location.pathname === "/docs" ? "api" : "article");
  const [current, , view] = tabs().find(([name]) => name === wanted) ?? tabs()[0];
  const links = tabs().map(([name, label]) =>
    html("a", { href: `#${name}`, "aria-current": name === current && "page" }, label),
  );
  fill(
    document.getElementById("page"),
    topBar(html("nav", links), drawApp),
    html("main.app", isAdmitted ? view() : tokenGate()),
  );
}

async function admit() {
  await call("/api/access");
  isAdmitted = true;
}

function tokenGate() {
  const token = html("input", {
    type: "password",
    required: true,
    pattern: "[!-~]+",
    "aria-label": say("Token", "访问口令"),
  });
  const outcome = html("div");
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(token.value);
    admit().then(drawApp, (error) =>
      fill(
        outcome,
        failure(error.status === 401 ? say("the token is wrong", "口令不正确") : error.message),
      ),
    );
  };
  const reason = note(
    say(
      "This server asks for the token that it was started with.",
      "请输入启动本服务时设置的访问口令。",
    ),
  );
  return html(
    "form.panel.editor.gate",
    { onsubmit },
    reason,
    token,
    html("div", html("button.primary", say("Enter", "进入"))),
    outcome,
  );
}

addEventListener("hashchange", () => {
  drawApp();
  document.querySelector("[aria-current=page]").focus();
});

// A file may be dropped anywhere: left to the browser, it would replace the page.
const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  if (!isAdmitted) return;
  history.pushState(null, "", "#file");
  drawApp();
  takeFiles(event.dataTransfer.files);
});

setLanguage(localStorage.getItem("language"));
addEventListener("pagehide", () => localStorage.setItem("language", document.documentElement.lang));
if (!isAdmitted && sessionStorage.getItem("token")) admit().then(drawApp, drawApp);
else drawApp();
