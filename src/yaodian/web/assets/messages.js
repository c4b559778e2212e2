// The server's messages as the page shows them. The API speaks English, as the commands do.
//
// chinese.json holds how each message starts, with {} for a value. The rest of a message is its
// remedy, which may name an option of the command line; the Chinese names the page's control.

const literal = (text) => text.replace(/[.*+?^$()|[\]\\]/g, "\\$&");

// A message may have its place in front, as in "a.csv, line 3: ".
function patternOf(opening) {
  const parts = opening.split("{}").map(literal);
  const isOpenEnded = parts.at(-1) === "";
  return new RegExp(`^${parts.join("(.*?)")}${isOpenEnded ? "" : ".*"}$`, "s");
}

const placeInChinese = (place) =>
  place
    .replace(/, not read past \w+ (\d+)$/, "，第 $1 条之后未读取")
    .replace(/, (?:line|row) (\d+)$/, "，第 $1 行")
    .replace(/, (?:record|item|post) (\d+)$/, "，第 $1 条")
    .replace(/, sheet (?=['"])/, "，工作表 ");

const READING_OPTION = /; [^;]*--(?:now|column|encoding|sheet|input-format|day-first)\b[^;]*$/;

export const messageInEnglish = (message) =>
  message.replace(READING_OPTION, "; see “Change how it is read”");

export function messageInChinese(message, translations) {
  const joint = message.indexOf(": ");
  const placed = [`${placeInChinese(message.slice(0, joint))}：`, message.slice(joint + 2)];
  for (const [place, cause] of [...(joint > 0 ? [placed] : []), ["", message]]) {
    for (const [opening, chinese] of Object.entries(translations)) {
      const pattern = patternOf(opening);
      if (pattern.test(cause)) return place + cause.replace(pattern, chinese);
    }
  }
  return message;
}
