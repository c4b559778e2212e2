// How a file's columns were understood, and a form with which to put that right.

import { html } from "../../report/assets/dom.js";
import { say } from "../../report/assets/language.js";
import { dropdown, note } from "../../report/assets/widgets.js";

const fieldNames = () => ({
  text: say("Text", "正文"),
  title: say("Title", "标题"),
  time: say("Time", "时间"),
  id: say("Id", "编号"),
  author: say("Author", "作者"),
  site: say("Site", "来源"),
  url: say("Link", "链接"),
  label: say("Label", "类别"),
  keywords: say("Keywords", "关键词"),
  reposts: say("Reposts", "转发数"),
  comments: say("Comments", "评论数"),
  likes: say("Likes", "点赞数"),
  repost_of: say("Repost of", "转发自"),
  link_titles: say("Link titles", "链接标题"),
  event: say("Event", "事件"),
});

export function understoodColumns({ name, fields, others, export: crawler }, isOneOfSeveral) {
  const pairs = Object.entries(fields).map(([field, column]) =>
    html("li.chip", column, " → ", html("b", fieldNames()[field])),
  );
  return html(
    "div.understood",
    isOneOfSeveral && html("h3", name),
    html("ul", pairs),
    crawler &&
      note(say(`Recognised as an export of ${crawler}.`, `识别为 ${crawler} 导出的文件。`)),
    others.length > 0 && note(say("Other columns: ", "其他列："), others.join(say(", ", "、"))),
  );
}

// `chosen` holds only what the user has changed: {columns: {field: name}, options: {name: value}}.
export function readingForm({ tables, error }, chosen, readAgain) {
  const { columns, options } = structuredClone(chosen);
  const names = [
    ...new Set(tables.flatMap((table) => [...Object.values(table.fields), ...table.others])),
  ];
  const labelled = (name, control) => html("label", html("span.note", name), control);
  const columnChooser = ([field, name]) => {
    const choices = [["", "—"], ...names.map((column) => [column, column])];
    return labelled(
      name,
      dropdown(name, choices, tables[0].fields[field], (column) => (columns[field] = column)),
    );
  };
  const automatic = [undefined, say("Automatic", "自动")];
  const chooser = (option, name, choices) =>
    labelled(
      name,
      dropdown(name, choices, options[option], (value) => (options[option] = value)),
    );
  const typed = (option, name, type) =>
    labelled(
      name,
      html("input", {
        type,
        value: options[option],
        oninput: (event) => (options[option] = event.target.value || undefined),
      }),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    readAgain({ columns, options });
  };
  const fields = html(
    "div.choices",
    names.length > 0 && Object.entries(fieldNames()).slice(0, -3).map(columnChooser),
    chooser("encoding", say("Encoding", "编码"), [
      automatic,
      ...["UTF-8", "GB18030", "Big5", "UTF-16"].map((name) => [name, name]),
    ]),
    chooser("format", say("Format", "格式"), [
      automatic,
      ["csv", "CSV"],
      ["lines", say("One document a line", "每行一篇")],
      ["txt", say("One document", "整个文件一篇")],
    ]),
    chooser("day_first", "01/02/2024", [
      automatic,
      [true, say("1 February", "2月1日")],
      [false, say("2 January", "1月2日")],
    ]),
    chooser("keep_labels", say("Categories", "类别来源"), [
      automatic,
      [true, say("The file's labels", "文件自带的类别")],
    ]),
    typed("sheet", say("Sheet", "工作表"), "text"),
    typed("now", say("Exported at", "导出时间"), "datetime-local"),
  );
  return html(
    "details.reading-form",
    { open: Boolean(error) },
    html("summary.link", say("Change how it is read", "调整读取方式")),
    html("form", { onsubmit }, fields, html("button.primary", say("Read it again", "重新读取"))),
  );
}
