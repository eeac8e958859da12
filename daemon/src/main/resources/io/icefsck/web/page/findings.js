// A table's findings, worst first, with one card for each kind.
import { h } from "./dom.js";
import { badge, card, empty, facts, prose } from "./parts.js";
import { count, number } from "./words.js";

const OPEN_AT_FIRST = 5;

export function findingsTab(table) {
  if (table.findings.length + table.waived.length === 0) {
    return h("div.card", table.complete
      ? empty("No findings", `Nothing is wrong, as far as depth “${table.depth}” can tell.`)
      : empty("No findings so far", "The check is incomplete, so this does not mean that the table is healthy."));
  }
  const kinds = Map.groupBy(table.findings, (finding) => `${finding.severity} ${finding.id}`);
  return [[...kinds.values()].map((findings) => kindCard(table, findings)), waivedCard(table.waived)];
}

function waivedCard(findings) {
  return findings.length > 0 && card("Waived", h("span.muted.small", "These count in no status and no alert"),
    findings.map((finding) => h("div.finding.stack.tight.waived",
      h("div.row", h(`span.chip.${finding.severity}`, finding.id), h("span.muted", finding.waiver)),
      h("p", finding.message),
      finding.path && h("code.muted", finding.path))));
}

function kindCard(table, findings) {
  const { id, severity, advice } = findings[0];
  const total = table.finding_totals
    .filter((kind) => kind.id === id && kind.severity === severity)
    .reduce((sum, kind) => sum + kind.count, 0);
  const shared = findings.every((finding) => finding.advice === advice);
  const entries = findings.map((finding) => entry(finding, !shared));
  const rest = entries.splice(OPEN_AT_FIRST);
  const more = h("div.finding", h("button.small", { click: () => more.replaceWith(...rest) }, `Show ${number(rest.length)} more`));
  return h(`section.card.kind.${severity}`,
    h("header.row.apart",
      h("div.row", badge(severity), h("h2", id), h("span.muted", prose(table.meanings[id]))),
      h("span.muted.small", total > findings.length ? `the first ${number(findings.length)} of ${number(total)}` : count(total, "finding"))),
    entries,
    rest.length > 0 && more,
    shared && nextStep(advice));
}

const nextStep = (advice) => h("p.advice", h("strong", "What to do"), " ", prose(advice));

function entry(finding, withAdvice) {
  const unlisted = finding.snapshot_count - finding.snapshot_ids.length;
  const evidence = facts([
    ["refs", finding.refs.join(", ")],
    ["snapshots", finding.snapshot_ids.join(", ") + (unlisted > 0 ? ` and ${number(unlisted)} more` : "")],
    ...Object.entries(finding.evidence).map(([name, value]) =>
      [name.replaceAll("_", " "), typeof value === "object" ? JSON.stringify(value) : value]),
  ]);
  return h("div.finding.stack.tight",
    h("p", finding.message),
    finding.path && h("code.muted", finding.path),
    evidence.hasChildNodes() && h("details", h("summary", "Evidence"), evidence),
    withAdvice && nextStep(finding.advice));
}
