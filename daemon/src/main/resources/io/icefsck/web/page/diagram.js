// Draws a tree of boxes from left to right. A box is {title, note, hint, tone, href, children}.
import { svg } from "./dom.js";
import { shorten } from "./words.js";

const WIDTHS = [236, 236, 250, 300];
const GAP = 76;
const HEIGHT = 48;
const PITCH = 58;
const TOP = 30;
const FIT = {
  title: (text, room) => shorten(text, room / 7.3),
  note: (text, room) => (text.length > room / 6 ? `${text.slice(0, room / 6 - 1)}…` : text),
};

const left = (column) => WIDTHS.slice(0, column).reduce((sum, width) => sum + width + GAP, 1);
const isBroken = (box) => box.tone === "error" || box.children.some(isBroken);

export function diagram(headings, root) {
  const nextRow = WIDTHS.map(() => 0);
  const wires = [];
  const boxes = [];

  /** A manifest stands beside its first file; the columns before it fill from the top. */
  function place(box, column) {
    const besideFiles = column === WIDTHS.length - 2;
    if (besideFiles) nextRow.fill(Math.max(...nextRow.slice(column)), column);
    const y = TOP + PITCH * nextRow[column]++;
    boxes.push(drawBox(box, left(column), y, WIDTHS[column]));
    for (const child of box.children) {
      const wire = drawWire(child, left(column) + WIDTHS[column], y, place(child, column + 1));
      wires[isBroken(child) ? "push" : "unshift"](wire);
    }
    return y;
  }

  place(root, 0);
  const width = left(WIDTHS.length) - GAP + 1;
  return svg("svg.diagram", { viewBox: `0 0 ${width} ${TOP + PITCH * Math.max(...nextRow) - 8}`, "aria-label": "The table's tree" },
    headings.map((text, column) => svg("text.heading", { x: left(column), y: 13 }, text)), wires, boxes);
}

function drawBox(box, x, y, width) {
  const line = (kind, text, down) => svg(`text.${kind}`, { x: x + 12, y: y + down }, FIT[kind](text, width - 24));
  return svg(`${box.href ? "a" : "g"}.box.${box.tone}`, { href: box.href },
    box.hint && svg("title", box.hint),
    svg("rect", { x, y, width, height: HEIGHT, rx: 8 }),
    box.note ? [line("title", box.title, 20), line("note", box.note, 37)] : line("note", box.title, 28));
}

/** The way to a broken box is red, and the last link of it is cut. */
function drawWire(child, x, fromTop, toTop) {
  const [from, to, middle] = [fromTop + HEIGHT / 2, toTop + HEIGHT / 2, x + GAP / 2];
  const cut = child.tone === "error";
  const tone = isBroken(child) ? "error" : child.tone === "info" ? "info" : "plain";
  return svg(`g.wire.${tone}.${cut ? "cut" : ""}`,
    svg("path", { d: `M${x} ${from}C${middle} ${from} ${middle - 12} ${to} ${x + GAP - 12} ${to}h12` }),
    cut && svg("g", { transform: `translate(${x + GAP - 14} ${to})` },
      svg("circle", { r: 8 }), svg("path.cross", { d: "M-3-3l6 6M3-3l-6 6" })));
}
