import { showSpan } from "../../../core/transcript/ranges.js";
import type { Report } from "../report.js";
import { button, el, place } from "./dom.js";
import { choiceRow } from "./keys.js";
import { extentOf, nodeLanes } from "./node-lanes.js";
import type { Show, Target } from "./target.js";

/** The summary nodes as bars under the messages they stand for, each below those it condenses. */
export function summaryGraph({ nodes, messages, compactions }: Report, show: Show) {
  const lanes = nodeLanes(nodes);
  const laneCount = lanes.reduce((most, lane) => Math.max(most, lane + 1), 1);
  const bars = nodes.map(({ id, messages: covered }, index) => {
    const [low, high] = extentOf(covered);
    const name = `Node ${id}: ${showSpan(covered)}`;
    const bar = button(
      { class: "node", title: name, "aria-label": name },
      () => show({ kind: "node", id }),
      el("span", {}, el("b", {}, `${id}`), el("i", {}, showSpan(covered))),
    );
    bar.style.setProperty("--lane", `${lanes[index]}`);
    return place(bar, { left: (low - 1) / messages.length, width: (high - low + 1) / messages.length });
  });
  const choose = choiceRow(bars);
  const element = el("div", { class: "graph", role: "toolbar", "aria-label": "Summary graph" }, bars);
  element.style.setProperty("--lanes", `${laneCount}`);

  /** Marks the chosen node, and those that the chosen summary was made from. */
  function select({ kind, id }: Target): void {
    const sources = new Set(kind === "node" ? nodes[id - 1]?.children : compactions[id - 1]?.frontier);
    for (const [index, bar] of bars.entries()) bar.classList.toggle("source", sources.has(index + 1));
    choose(kind === "node" ? id - 1 : undefined);
  }
  return { element, select };
}
