// The API's documentation, drawn from its OpenAPI description.

import { html } from "../../report/assets/dom.js";
import { say } from "../../report/assets/language.js";
import { button, note, panel } from "../../report/assets/widgets.js";
import { ask, latestInto } from "./client.js";

export function referenceView() {
  const place = html("div");
  latestInto(place)(async (signal) => {
    const { info, paths, components } = await ask("/openapi.json", { signal });
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) =>
        operationView(method.toUpperCase(), path, operation, components.schemas),
      ),
    );
    const source = html("a.note", { href: "/openapi.json" }, "openapi.json");
    return panel(
      "reference",
      `JSON API ${info.version}`,
      source,
      html("p", info.description),
      operations,
    );
  });
  return place;
}

function typeName(schema) {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.anyOf)
    return schema.anyOf
      .filter(({ type }) => type !== "null")
      .map(typeName)
      .join(" | ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).join(" | ");
  if (schema.items) return `[${typeName(schema.items)}]`;
  return [schema.type].flat().join(" | ");
}

function fieldTable(heading, fields) {
  const headings = [heading, say("Type", "类型"), say("Default", "默认值"), say("Meaning", "说明")];
  const head = headings.map((name) => html("th", name));
  const row = ([name, schema]) =>
    html(
      "tr",
      html("td", html("code", name)),
      html("td.note", typeName(schema)),
      html("td.note", JSON.stringify(schema.default)),
      html("td", schema.description),
    );
  return fields.length > 0 && html("table", html("tr", head), fields.map(row));
}

function operationView(
  method,
  path,
  { summary, parameters = [], requestBody, responses },
  schemas,
) {
  const { properties } = requestBody?.content["application/json"]?.schema ?? {};
  const inputs = [
    ...parameters.map(({ name, schema }) => [name, schema]),
    ...Object.entries(properties ?? {}),
  ];
  const fieldsOf = (schema) => (schema?.$ref && schemas[typeName(schema)].properties) ?? {};
  const reply = fieldsOf(responses[200]?.content["application/json"]?.schema);
  return html(
    "details",
    html("summary", html("code", html("b", method), ` ${path}`), " ", html("span.note", summary)),
    fieldTable(say("It takes", "参数"), inputs),
    fieldTable(
      say("A result has", "结果字段"),
      Object.entries(reply.results ? fieldsOf(reply.results.items) : reply),
    ),
    Object.entries(responses).map(([status, { description }]) =>
      note(html("b", status), ` ${description}`),
    ),
    properties?.documents && trial(path, { documents: properties.documents.examples[0] }),
  );
}

function trial(path, example) {
  const body = html(
    "textarea",
    { rows: 8, "aria-label": say("Request body", "请求内容") },
    JSON.stringify(example, null, 2),
  );
  const answer = html("div");
  const showAnswer = latestInto(answer);
  const send = () =>
    showAnswer(async (signal) =>
      html(
        "pre",
        { tabindex: 0 },
        JSON.stringify(await ask(path, { method: "POST", body: body.value, signal }), null, 2),
      ),
    );
  return html(
    "div.editor",
    body,
    html("div", button(".secondary", say("Send", "发送"), send)),
    answer,
  );
}
