// A table's tree, with its broken links marked: chooses the boxes that diagram.js draws.
import { get } from "./api.js";
import { diagram } from "./diagram.js";
import { h } from "./dom.js";
import { card, legend, notice } from "./parts.js";
import { link } from "./route.js";
import { bytes, count, fileName, number, relative, sentence } from "./words.js";

const HEADINGS = ["Pointer", "Snapshots", "Manifests", "Files"];
const MOST = { snapshots: 8, manifests: 6, files: 3, unplaced: 5 };
const TONES = { sound: "plain", "not-looked-at": "plain", unknown: "unknown" };
const SEEN_BY_A_PROBE = /^(missing-|size-mismatch|archived-file)/;

export async function treeTab(table, route) {
  try {
    const tree = await get("table/tree", { table: route.table, snapshot: route.snapshot });
    const { data_files: data, delete_files: deletes, bytes: size } = tree.totals;
    return picture(pointerBox(table, tree, route), tree.snapshot_id
      ? `Snapshot ${tree.snapshot_id}: ${count(tree.manifests.length, "manifest")}, ${count(data + deletes, "file")}, ${bytes(size)}. Click another snapshot to follow it.`
      : "The table has no snapshot on main.");
  } catch (error) {
    const fault = table.findings.find((one) => one.severity === "error" && one.path === table.metadata_location);
    if (!fault) throw error;
    const broken = { title: fileName(fault.path), note: fault.id, hint: fault.path, tone: "error", children: [] };
    return [notice("error", "The tree ends at its root.", error.message), picture(broken, fault.message)];
  }
}

function picture(root, caption) {
  return card("From the catalog's pointer to the live files",
    legend(["info", "followed"], ["error", "broken"], ["warning", "has a finding"], ["unknown", "could not tell"]),
    h("div.scroll.padded", diagram(HEADINGS, root)),
    h("footer.small", caption));
}

const marked = (box) => !["plain", "rest"].includes(box.tone) || box.children.some(marked);

/** The first few boxes and the marked ones, with one more that stands for the rest. */
function cut(boxes, most, noun, total = boxes.length) {
  const kept = new Set(boxes.filter(marked).slice(0, 2 * most));
  const followed = boxes.find((box) => box.followed);
  if (followed) kept.add(followed);
  boxes.forEach((box) => kept.size < most && kept.add(box));
  const left = total - kept.size;
  const alsoMarked = boxes.filter((box) => marked(box) && !kept.has(box)).length;
  const title = `${number(left)} more ${noun}${left === 1 ? "" : "s"}${alsoMarked ? `, ${number(alsoMarked)} marked` : ""}`;
  return [...boxes.filter((box) => kept.has(box)), ...(left > 0 ? [{ title, tone: "rest", children: [] }] : [])];
}

function pointerBox(table, tree, route) {
  const inThisSnapshot = (finding) =>
    finding.snapshot_ids.includes(tree.snapshot_id) || (finding.affects_current && !route.snapshot);
  const faults = table.findings.filter((finding) => finding.path && finding.severity !== "info");

  /** Storage's word just now counts first; the last check adds what a probe cannot see. */
  function box(path, state, title, note, children = []) {
    const fault = faults.find((finding) =>
      finding.path === path && (state === "not-looked-at" || !SEEN_BY_A_PROBE.test(finding.id)));
    const tone = TONES[state] ?? "error";
    if (tone !== "plain") return { title, note: `${sentence(state)} · ${note}`, hint: path, tone, children };
    return { title, note: fault?.id ?? note, hint: path, tone: fault?.severity ?? tone, children };
  }

  const filesOf = Map.groupBy(tree.files, (file) => file.manifest);
  const fileBox = (file) => box(file.path, file.state, fileName(file.path), [
    file.record_count !== null && count(file.record_count, file.content === "data" ? "row" : "delete"),
    bytes(file.bytes),
    file.partition,
  ].filter(Boolean).join(" · "));
  const manifestBox = (manifest) => {
    const live = manifest.added_files + manifest.existing_files;
    const files = (filesOf.get(manifest.path) ?? []).map(fileBox);
    const note = count(live, manifest.content === "data" ? "data file" : "delete file");
    return box(manifest.path, manifest.state, fileName(manifest.path), note, files.length ? cut(files, MOST.files, "file", live) : []);
  };
  const manifests = cut(tree.manifests.map(manifestBox), MOST.manifests, "manifest");

  // The daemon lists only the first files of a large table, so a lost one may not be among them.
  const listed = new Set([...tree.files, ...tree.manifests].map((node) => node.path));
  tree.snapshots.forEach((snapshot) => listed.add(snapshot.manifest_list));
  const unplaced = faults
    .filter((finding) => tree.files_cut > 0 && inThisSnapshot(finding) && !listed.has(finding.path))
    .filter((finding) => /\.(parquet|orc|avro|puffin)$/.test(finding.path))
    .map((finding) => box(finding.path, "not-looked-at", fileName(finding.path), ""));
  if (unplaced.length > 0) {
    manifests.unshift({ title: "Found by the last check", tone: "rest", children: cut(unplaced, MOST.unplaced, "file") });
  }

  const snapshotBox = (snapshot) => {
    const followed = snapshot.snapshot_id === tree.snapshot_id;
    const note = [...snapshot.refs, snapshot.operation, relative(snapshot.committed_at)].filter(Boolean).join(" · ");
    const own = box(snapshot.manifest_list, snapshot.state, snapshot.snapshot_id, note, followed ? manifests : []);
    const hurt = table.findings.find((finding) =>
      finding.snapshot_ids.includes(snapshot.snapshot_id) && (faults.includes(finding) || finding.severity === "error"));
    if (own.tone === "plain" && hurt && !own.children.some(marked)) {
      Object.assign(own, { tone: "warning", note: [...snapshot.refs, hurt.id].join(" · ") });
    } else if (own.tone === "plain" && followed) {
      own.tone = "info";
    }
    return { ...own, followed, href: link({ ...route, snapshot: snapshot.snapshot_id }) };
  };
  return box(tree.metadata_location, "sound", fileName(tree.metadata_location), `format version ${tree.format_version}`,
    cut(tree.snapshots.map(snapshotBox), MOST.snapshots, "snapshot"));
}
