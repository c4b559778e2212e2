// Words for the hours, days, weeks, months or years that a report counts by.

import { say, when } from "./language.js";

const CHINESE_UNITS = { hour: "小时", day: "日", week: "周", month: "月", year: "年" };

export const perPeriod = ({ unit }) => say(`by ${unit}`, `按${CHINESE_UNITS[unit]}`);

export function periodName({ unit, starts }, at) {
  if (unit === "week")
    return say(`Week of ${when(starts[at], "date")}`, `${when(starts[at], "date")}起一周`);
  return when(starts[at], unit === "day" ? "date" : unit);
}
