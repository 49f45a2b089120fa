import type { Report } from "../report.js";
import { chart } from "./chart.js";
import { fill } from "./dom.js";
import { type OriginalsPane, originalsPane } from "./originals-pane.js";
import { reportHeader } from "./report-header.js";
import { summaryPane } from "./summary-pane.js";
import { type Show, targetOf } from "./target.js";

/** Returns a function that draws a report in `root`. Another report of the same messages can keep the reader's place. */
export function mountInspector(root: HTMLElement): (report: Report, options?: { keepPlace: boolean }) => void {
  let originals: OriginalsPane | undefined;
  let show: Show = () => {};
  const follow = () => {
    const target = targetOf(location.hash);
    if (target) show(target);
  };
  addEventListener("hashchange", follow);
  // A link to where the page already points changes no hash.
  root.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.hash === location.hash) follow();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    originals?.focusSearch();
  });

  return (report, options) => {
    const isFirst = originals === undefined;
    const kept = options?.keepPlace ? originals : undefined;
    originals = kept ?? originalsPane(report.messages);
    const lists = { message: report.messages, compaction: report.compactions, node: report.nodes };
    show = (target) => {
      if (!lists[target.kind][target.id - 1]) return;
      if (target.kind === "message") return originals?.select(target.id);
      for (const part of [plot, summary]) part.select(target);
    };
    const [plot, summary] = [chart(report, show), summaryPane(report, show)];
    const parts = [reportHeader(report), plot.element, summary.element];
    if (kept) for (const [index, part] of parts.entries()) root.children[index]?.replaceWith(part);
    else fill(root, parts, originals.element);
    document.title = `${report.title} · tidemark`;
    show({ kind: "compaction", id: report.compactions.length });
    if (isFirst) follow();
  };
}
