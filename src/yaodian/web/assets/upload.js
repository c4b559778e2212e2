// Drop in a file: its columns, the progress, the report and the downloads.

import { fill, html } from "../../report/assets/dom.js";
import { counted, number, say } from "../../report/assets/language.js";
import { reportView } from "../../report/assets/report.js";
import { button, note, panel } from "../../report/assets/widgets.js";
import { ask, call, download, failure, serverFacts, worded } from "./client.js";
import { readingForm, understoodColumns } from "./columns.js";

const POLL_MILLISECONDS = 250;

// The file in hand, with all that is known of it, and the parts of the page that show it.
let upload = null;
let uploadParts = null;

export function uploadView() {
  const onchange = ({ target }) => {
    takeFiles(target.files);
    target.value = "";
  };
  const zone = html(
    "label.drop-zone",
    html("input", { type: "file", onchange }),
    html("b", say("Drop a file here, or choose one", "把文件拖到这里，或点击选择")),
    html(
      "span.note",
      say(
        "Excel, CSV, JSON, Parquet, Word, text, a web page or a Weibo export",
        "Excel、CSV、JSON、Parquet、Word、文本、网页或微博导出文件",
      ),
    ),
  );
  uploadParts = { zone, status: html("div"), report: html("div") };
  drawStatus();
  drawUploadReport();
  return html("div.stack", Object.values(uploadParts));
}

export function takeFiles(files) {
  if (files.length === 1) startUpload(files[0], { columns: {}, options: {} });
  else if (files.length)
    fill(uploadParts.status, failure(say("Drop one file at a time.", "一次只能处理一个文件。")));
}

function forgetUpload() {
  upload?.sending.abort();
  // If this is lost, the server forgets the upload by itself a little later.
  if (upload?.path) call(upload.path, { method: "DELETE" }).catch(() => {});
  upload = null;
  drawStatus();
  drawUploadReport();
}

async function startUpload(file, chosen) {
  forgetUpload();
  const status = { name: file.name, stage: "sending", tables: [], notes: [] };
  const own = (upload = { file, chosen, status, sending: new AbortController() });
  drawStatus();
  try {
    await followUpload(own, own.sending.signal);
  } catch (error) {
    if (own !== upload) return;
    own.status = { ...own.status, stage: "failed", error: error.message };
    drawStatus();
  }
}

async function followUpload(own, signal) {
  const { file, chosen } = own;
  const limit = serverFacts.upload_megabytes;
  if (file.size > limit * 2 ** 20) {
    throw new Error(
      say(
        `the file is over ${limit} MB; split it, or use yaodian report`,
        `文件超过 ${limit} MB，请拆分，或改用 yaodian report 命令`,
      ),
    );
  }
  const query = new URLSearchParams([
    ["name", file.name],
    ...Object.entries(chosen.columns).map((pair) => ["column", pair.join("=")]),
    ...Object.entries(chosen.options).filter(([, value]) => value !== undefined),
  ]);
  const { id } = await ask(`/api/uploads?${query}`, { method: "POST", body: file, signal });
  own.path = `/api/uploads/${id}`;
  while (!hasEnded(own.status)) {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    const status = await ask(own.path, { signal });
    if (status.has_report && !own.report) {
      own.report = await ask(`${own.path}/report.json`, { signal });
      drawUploadReport();
    }
    const isSameStage = status.stage === own.status.stage;
    own.status = status;
    // Redrawing everything would take the keyboard's focus away.
    if (isSameStage) fill(uploadParts.progress, progressOf(status));
    else drawStatus();
  }
}

const hasEnded = ({ stage }) => stage === "done" || stage === "failed";

function progressOf({ stage, documents = 0, analysed = 0 }) {
  const words = {
    sending: say("Sending the file…", "正在上传…"),
    waiting: say("Waiting for other files…", "正在排队…"),
    reading: say(
      `Reading: ${number(documents)} so far…`,
      `正在读取：已读 ${number(documents)} 篇…`,
    ),
    analysing: say(
      `Analysing: ${number(analysed)} of ${number(documents)}…`,
      `正在分析：${number(analysed)} / ${number(documents)}…`,
    ),
    events: say("Finding events…", "正在识别事件…"),
    workbook: say("Writing the workbook…", "正在生成表格…"),
  }[stage];
  const amount = stage === "analysing" ? { value: analysed, max: documents } : {};
  return words && [html("progress", { "aria-label": words, ...amount }), note(words)];
}

function drawStatus() {
  uploadParts.zone.classList.toggle("small", Boolean(upload));
  if (!upload) return fill(uploadParts.status);
  const { file, chosen, status } = upload;
  const { skipped, tables, notes } = status;
  const lacksText =
    tables.length > 0 && tables.every(({ fields }) => !fields.text && !fields.title);
  const askForText = say(
    "no text column was found; choose it below",
    "没有找到正文所在的列，请在下面选择",
  );
  const counts = [
    status.has_report && counted(status.documents, "document", "篇文档"),
    status.has_report &&
      skipped > 0 &&
      say(`; ${number(skipped)} unreadable`, `，${number(skipped)} 处无法读取`),
  ];
  uploadParts.progress = html("div", { role: "status" }, progressOf(status));
  const content = [
    status.error && failure(lacksText ? askForText : status.error),
    tables.map((table) => understoodColumns(table, tables.length > 1)),
    notes.length > 0 &&
      html(
        "ul.notice",
        notes.map((text) => html("li", worded(text))),
      ),
    hasEnded(status) && readingForm(status, chosen, (changed) => startUpload(file, changed)),
    uploadParts.progress,
  ];
  fill(
    uploadParts.status,
    panel("upload", status.name, [note(counts), uploadActions(upload)], content),
  );
}

function uploadActions({ file, path, status }) {
  const stem = file.name.replace(/\.[^.]*$/, "");
  const saver = (style, label, part) =>
    button(style, label, () =>
      download(`${path}/${part}`, `${stem}-${part}`).catch((error) =>
        uploadParts.progress.replaceChildren(failure(error.message)),
      ),
    );
  return html(
    "div.controls",
    status.stage === "done" &&
      saver(".primary", say("Download results (xlsx)", "下载结果（xlsx）"), "results.xlsx"),
    status.has_report && saver(".secondary", say("Download report", "下载报告"), "report.html"),
    button(".link", hasEnded(status) ? say("Close", "关闭") : say("Cancel", "取消"), forgetUpload),
  );
}

const drawUploadReport = () =>
  fill(uploadParts.report, upload?.report && reportView(upload.report));
