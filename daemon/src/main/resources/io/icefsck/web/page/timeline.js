// A table's snapshots in time, and what expiry will do to each.
import { get } from "./api.js";
import { h, svg } from "./dom.js";
import { badge, card, empty, grid, legend, notice, when } from "./parts.js";
import { link } from "./route.js";
import { count, number, relative, shorten, utc } from "./words.js";

const FATES = {
  due: ["error", "Next run takes it"],
  soon: ["warning", "Expires soon"],
  kept: ["ok", "Kept"],
};
const [WIDTH, LEFT, RIGHT, TOP, LANE] = [1250, 120, 1190, 30, 78];
const MOST_LANES = 6;
const MOST_ROWS = 50;
const MOST_TICKS = 7;
const BY_ORDER = 0.4;
const DAY = 86_400_000;
const TICK_STEPS = [10, 30, 60, 300, 900, 3600, 10_800, 21_600, 43_200].map((seconds) => seconds * 1000);

export async function timelineTab(table, route) {
  const timeline = await get("table/timeline", { table: route.table });
  const { snapshots, fates, snapshot_count: total } = timeline;
  if (total === 0) return h("div.card", empty("No snapshots", "Nothing has been committed to this table."));
  const listed = snapshots.filter((snapshot, place) => place < MOST_ROWS || marks(snapshot).length > 0);
  return [
    timeline.consumers.filter((consumer) => consumer.problem).map((consumer) =>
      notice(consumer.stranded ? "error" : "unknown", `Consumer ${consumer.name}.`, consumer.problem)),
    card(`An expiry run now would take ${number(fates.due)} of ${count(total, "snapshot")}`,
      legend(...Object.entries(FATES).map(([fate, [tone, text]]) => [tone, `${text} (${number(fates[fate])})`])),
      h("div.scroll.padded", picture(timeline, route)),
      h("footer.small", `Times are UTC, with busy stretches widened. Policy: ${timeline.policy}. Soon means within ${timeline.horizon}, if nothing is committed.`,
        total > snapshots.length && ` ${number(snapshots.length)} snapshots are drawn.`)),
    card("Snapshots, newest first", listed.length < total && h("span.muted.small", `${number(listed.length)} of ${number(total)}`),
      grid(["Committed", "Snapshot", "Operation", "#Rows added", "#Rows removed", "Expiry", "Kept because"],
        listed.map((snapshot) => snapshotRow(snapshot, route)))),
  ];
}

const marks = (snapshot) => [...snapshot.refs, ...snapshot.consumers.map((name) => `${name} reads here`)];
const treeLink = (snapshot, route) => link({ table: route.table, tab: "tree", snapshot: snapshot.snapshot_id });

function snapshotRow(snapshot, route) {
  const rows = (value) => (value ? number(value) : "–");
  return [
    when(snapshot.committed_at),
    h("span.row", h("a", { href: treeLink(snapshot, route) }, h("code", snapshot.snapshot_id)),
      marks(snapshot).map((mark) => h("span.chip.info", mark))),
    [snapshot.operation, snapshot.engine && h("span.muted", ` · ${snapshot.engine}`)],
    rows(snapshot.added_records),
    rows(snapshot.deleted_records),
    badge(...FATES[snapshot.fate]),
    h("span.muted", snapshot.kept_because, snapshot.kept_until && `; expires ${relative(snapshot.kept_until)}`),
  ];
}

function picture(timeline, route) {
  const { snapshots } = timeline;
  const [now, cutoff] = [Date.parse(timeline.now), Date.parse(timeline.older_than)];
  const times = snapshots.map((snapshot) => Date.parse(snapshot.committed_at));
  const end = Math.max(now, ...times);
  const start = Math.min(end - 60_000, ...times);
  // Part of the width goes by the order of commits, or a burst of them would be one dot.
  const rank = (time) => times.reduce((sum, other) => sum + (Math.sign(time - other) + 1) / 2, 0) / times.length;
  const x = (time) => LEFT + (RIGHT - LEFT) * (BY_ORDER * rank(time) + ((1 - BY_ORDER) * (time - start)) / (end - start));

  const branches = [...new Set(["main", ...snapshots.map((snapshot) => snapshot.branch)])].filter(Boolean).slice(0, MOST_LANES);
  const strays = snapshots.filter((snapshot) => !branches.includes(snapshot.branch));
  const lanes = [...branches, ...(strays.length === 0 ? [] : [strays.some((stray) => stray.branch) ? "others" : "no branch"])];
  const laneY = (lane) => TOP + LANE * (lane + 0.6);
  const spots = new Map(snapshots.map((snapshot, place) => {
    const lane = branches.indexOf(snapshot.branch);
    return [snapshot.snapshot_id, { x: x(times[place]), y: laneY(lane < 0 ? branches.length : lane) }];
  }));
  const bottom = TOP + LANE * lanes.length;
  const rule = (at, text) => svg("g.rule", svg("path", { d: `M${at} ${TOP - 8}V${bottom}` }), svg("text", { x: at, y: TOP - 15 }, text));
  const cutoffX = Math.min(x(cutoff), RIGHT);

  return svg("svg.timeline", { viewBox: `0 0 ${WIDTH} ${bottom + 26}`, "aria-label": "Snapshots in time" },
    cutoff > start && [
      svg("rect.old", { x: LEFT, y: TOP - 8, width: cutoffX - LEFT, height: bottom - TOP + 8 }),
      rule(cutoffX, x(now) - cutoffX > 80 ? "expiry's cut-off" : ""),
    ],
    rule(x(now), "now"),
    svg("path.axis", { d: `M${LEFT} ${bottom}H${WIDTH}` }),
    ticks(start, end).map(([time, text]) => svg("text.tick", { x: x(time), y: bottom + 20 }, text)),
    lanes.map((name, lane) => svg("text.lane", { x: 0, y: laneY(lane) + 4 }, shorten(name, 15))),
    svg("path.lineage", { d: snapshots.map((child) => wire(spots.get(child.parent_id), spots.get(child.snapshot_id))).join("") }),
    snapshots.toSorted((a, b) => marks(a).length - marks(b).length)
      .map((snapshot) => dot(snapshot, spots.get(snapshot.snapshot_id), snapshots.length, route)),
    labels(snapshots, spots));
}

/** Round times in UTC, each with its label. */
function ticks(start, end) {
  const least = (end - start) / MOST_TICKS;
  const step = TICK_STEPS.find((one) => one >= least) ?? DAY * Math.ceil(least / DAY);
  const [from, to] = step >= DAY ? [0, 10] : step >= 3_600_000 ? [5, 16] : [11, 19];
  const times = Array.from({ length: MOST_TICKS + 1 }, (_, tick) => (Math.ceil(start / step) + tick) * step);
  return times.filter((time) => time <= end).map((time) => [time, utc(time).slice(from, to)]);
}

function wire(from, to) {
  if (!from) return "";
  const bend = Math.min(30, to.x - from.x);
  return `M${from.x} ${from.y}c${bend} 0 0 ${to.y - from.y} ${bend} ${to.y - from.y}H${to.x}`;
}

function dot(snapshot, { x, y }, total, route) {
  const [tone, fate] = FATES[snapshot.fate];
  const crowded = total > 100 && marks(snapshot).length === 0;
  return svg(`a.snapshot.${tone}.${crowded ? "crowded" : ""}`, { href: treeLink(snapshot, route), tabindex: -1 },
    svg("title", [snapshot.snapshot_id, snapshot.operation, utc(snapshot.committed_at), fate].filter(Boolean).join(" · ")),
    svg("circle", { cx: x, cy: y, r: crowded ? 3.5 : 7 }));
}

/** Each goes above its dot, or below if that place is taken; the list has those with no room. */
function labels(snapshots, spots) {
  const taken = [];
  return snapshots.filter((snapshot) => marks(snapshot).length > 0).map((snapshot) => {
    const text = shorten(marks(snapshot).join(", "), 32);
    const half = text.length * 3.5 + 4;
    const spot = spots.get(snapshot.snapshot_id);
    const x = Math.min(spot.x, WIDTH - half);
    const y = [spot.y - 15, spot.y + 24].find((level) =>
      !taken.some((other) => other.y === level && Math.abs(other.x - x) < other.half + half));
    taken.push({ x, y, half });
    return y && svg("text.mark", { x, y }, text);
  });
}
