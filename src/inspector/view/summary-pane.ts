import { showSpan } from "../../../core/transcript/ranges.js";
import { count, figure } from "../../cli/wording.js";
import type { Report, ReportCompaction, ReportNode } from "../report.js";
import { button, type Child, el, fill } from "./dom.js";
import { isFrameLine, splitReferences } from "./references.js";
import { hashOf, type Show, type Target } from "./target.js";

/** One compaction's summary or one node's, with its references as links. */
export function summaryPane(report: Report, show: Show) {
  const heading = el("h2", {}, "Summary");
  const facts = el("p", { class: "readout" });
  const body = el(
    "div",
    { class: "body summary", tabindex: 0 },
    el("p", { class: "empty" }, "Nothing was compacted, so there is no summary."),
  );
  let shown: Target | undefined;
  const step = (by: number, name: string, sign: string) =>
    button({ class: "step", "aria-label": name }, () => shown && show({ ...shown, id: shown.id + by }), sign);
  const [previous, next] = [step(-1, "Previous summary", "‹"), step(1, "Next summary", "›")];
  const steps = report.compactions.length > 0 && el("div", { class: "steps" }, previous, next);
  const element = el(
    "section",
    { class: "card pane", "aria-label": "Summary" },
    el("header", {}, el("div", { class: "titles", "aria-live": "polite" }, heading, facts), steps),
    body,
  );

  function select(target: Target): void {
    const all = target.kind === "node" ? report.nodes : report.compactions;
    const summary = all[target.id - 1];
    if (!summary) return;
    shown = target;
    const hadFocus = body.contains(document.activeElement);
    const isCompaction = "covers" in summary;
    fill(heading, `${isCompaction ? "Compaction" : "Node"} ${summary.id} of ${all.length}`);
    fill(facts, isCompaction ? compactionFacts(summary) : nodeFacts(summary));
    fill(
      body,
      summary.text.split("\n").map((line) => summaryLine(line, report)),
      isCompaction
        ? linkRow("Repeated word for word:", summary.carried, "message")
        : linkRow("Condenses:", summary.children, "node"),
    );
    body.scrollTop = 0;
    if (hadFocus) body.focus();
    // Not `disabled`, which would drop the focus at either end.
    previous.ariaDisabled = String(summary.id === 1);
    next.ariaDisabled = String(summary.id === all.length);
  }
  return { element, select };
}

const compactionFacts = ({ tokensBefore, tokensAfter, method, summaryTokens }: ReportCompaction): string =>
  `${figure(tokensBefore)} → ${figure(tokensAfter)} tokens · ${method} summary of ${figure(summaryTokens)}`;

const nodeFacts = ({ messages, sourceTokens, method }: ReportNode): string =>
  `${method} summary of ${showSpan(messages)} · ${count(sourceTokens, "token")} in the originals`;

const link = (target: Target, text: string): HTMLElement => el("a", { href: hashOf(target) }, text);

const linkRow = (label: string, ids: readonly number[], kind: Target["kind"]): Child =>
  ids.length > 0 &&
  el(
    "p",
    { class: "links" },
    label,
    ids.map((id) => [" ", link({ kind, id }, kind === "node" ? `node ${id}` : `#${id}`)]),
  );

function summaryLine(line: string, report: Report): HTMLElement {
  const linked = (text: string) =>
    splitReferences(text, report).map((piece) => (piece.target ? link(piece.target, piece.text) : piece.text));
  if (line.startsWith("## ")) return el("h3", {}, linked(line.slice(3)));
  if (line.startsWith("- ")) return el("p", { class: "item" }, linked(line.slice(2)));
  return el("p", { class: isFrameLine(line) ? "frame" : undefined }, linked(line));
}
