// The page's language, and numbers and dates in it. Each phrase stands beside its translation.

const CHINESE = "zh-Hans";
const ENGLISH_SECTIONS = {
  科技: "Technology",
  财经: "Business",
  体育: "Sport",
  娱乐: "Entertainment",
  教育: "Education",
  时政: "Politics",
  社会: "Society",
  国际: "World",
  军事: "Military",
  健康: "Health",
  文化: "Culture",
  旅游: "Travel",
  汽车: "Cars",
  房产: "Property",
  游戏: "Games",
  时尚: "Fashion",
  家居: "Home",
  农业: "Farming",
  职场: "Work",
  生活: "Lifestyle",
};
const DATE_PARTS = {
  minute: { year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" },
  hour: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" },
  date: { year: "numeric", month: "short", day: "numeric" },
  day: { month: "short", day: "numeric" },
  week: { month: "short", day: "numeric" },
  month: { year: "numeric", month: "short" },
  year: { year: "numeric" },
};

export const isChinese = () => document.documentElement.lang === CHINESE;
export const say = (english, chinese) => (isChinese() ? chinese : english);

export function setLanguage(wanted) {
  document.documentElement.lang = (wanted ?? navigator.language).startsWith("zh") ? CHINESE : "en";
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
export const counted = (count, noun, chinese) =>
  say(`${number(count)} ${noun}${count === 1 ? "" : "s"}`, `${number(count)} ${chinese}`);

export function labelName(label) {
  if (label == null) return say("Unfiled", "未分类");
  return !isChinese() && Object.hasOwn(ENGLISH_SECTIONS, label) ? ENGLISH_SECTIONS[label] : label;
}

// A time is shown by its source's clock, wherever the reader is.
const wallClock = (time) => new Date(`${time.slice(0, 16)}Z`);

function dateFormat(precision) {
  const options = { ...DATE_PARTS[precision], hourCycle: "h23", timeZone: "UTC" };
  return new Intl.DateTimeFormat(say("en-GB", "zh-CN"), options);
}

// Many files give only the day, which is read as its midnight.
export const hasClock = (time) => time.slice(11, 16) !== "00:00";

export function when(time, precision) {
  const known = precision === "minute" && !hasClock(time) ? "date" : precision;
  return dateFormat(known).format(wallClock(time));
}

export function between(start, end, precision) {
  const [from, to] = [when(start, precision), when(end, precision)];
  return from === to ? from : `${from} – ${to}`;
}
