// The report as a file of its own.

import { fill, html } from "./dom.js";
import { say, setLanguage } from "./language.js";
import { reportView } from "./report.js";
import { topBar } from "./widgets.js";

const embedded = JSON.parse(document.getElementById("data").textContent);

function drawReport() {
  const caveat = say(
    "Made by Yaodian. Keywords, categories and events are found automatically; check them before you quote them.",
    "由要点（Yaodian）生成。关键词、类别和事件均为自动识别，引用前请核对。",
  );
  const parts = [
    topBar(null, drawReport),
    html("main", reportView(embedded)),
    html("footer.note", caveat),
  ];
  fill(document.getElementById("page"), parts);
}

setLanguage(embedded.language);
drawReport();
