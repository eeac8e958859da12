// Numbers, sizes, times and paths, as the page spells them.

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const SPANS = [["d", 86_400_000, 2], ["h", 3_600_000, 2], ["min", 60_000, 1]];

export const number = (value) => value.toLocaleString("en");
export const compact = (value) => (value < 10_000 ? number(value) : COMPACT.format(value));
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const sentence = (id) => id[0].toUpperCase() + id.slice(1).replaceAll(/[-_]/g, " ");
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

export function bytes(value) {
  const unit = Math.min(6, Math.floor(Math.log2(Math.max(value, 1)) / 10));
  return unit === 0 ? `${value} B` : `${(value / 1024 ** unit).toFixed(1)} ${"KMGTPE"[unit - 1]}iB`;
}

/** "5 min ago" or "in 3 d". */
export function relative(instant, now = Date.now()) {
  const distance = new Date(instant) - now;
  const span = SPANS.find(([, length, least]) => Math.abs(distance) >= length * least);
  if (!span) return "just now";
  const words = `${number(Math.floor(Math.abs(distance) / span[1]))} ${span[0]}`;
  return distance < 0 ? `${words} ago` : `in ${words}`;
}

/** "2026-01-31 12:00:00 UTC". */
export function utc(instant) {
  return new Date(instant).toJSON()?.replace("T", " ").replace(/\.\d+Z/, " UTC") ?? String(instant);
}

/** Cuts the middle out, since file names differ at both ends. */
export function shorten(text, length) {
  const half = Math.floor((length - 1) / 2);
  return text.length <= length ? text : `${text.slice(0, half)}…${text.slice(-half)}`;
}
