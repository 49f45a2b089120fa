import { figure } from "../../cli/wording.js";
import type { Call, Report } from "../report.js";
import { button, type Child, el, fill, place } from "./dom.js";
import { fillPlot, messageAxis, NOTICES, type Scale, scaleOf, tokenAxis } from "./fill-plot.js";
import { choiceRow, steppedTo } from "./keys.js";
import { extentOf } from "./node-lanes.js";
import { summaryGraph } from "./summary-graph.js";
import type { Show, Target } from "./target.js";

const NO_CALLS = "These messages were only recorded: no model call was prepared for them.";

/** The fill, the compactions and the summary graph over one axis, the messages. */
export function chart(report: Report, show: Show) {
  const { calls, compactions, nodes } = report;
  const scale = scaleOf(report);
  const readout = el("p", { class: "readout", "aria-hidden": "true" });
  const covered = el("div", { class: "covered" });
  const plot = el("div", { class: "plot" }, covered, fillPlot(report, scale));
  if (calls.length > 0) followCalls(plot, readout, report, scale, show);
  else plot.append(el("p", { class: "empty" }, NO_CALLS));

  const places = compactions.map(({ messages }) => scale.x(messages));
  const flags = compactions.map(({ id, tokensBefore, tokensAfter }, index) => {
    const name = `Compaction ${id}: ${figure(tokensBefore)} to ${figure(tokensAfter)} tokens`;
    const attributes = { class: "flag", title: name, "aria-label": name };
    const flag = button(attributes, () => show({ kind: "compaction", id }), `${id}`);
    flag.style.left = spreadOut(places, index);
    return flag;
  });
  const chooseFlag = choiceRow(flags);
  const graph = summaryGraph(report, show);
  const rows = el(
    "div",
    { class: "rows" },
    el("div", { class: "side" }),
    el("div", { class: "flags", role: "toolbar", "aria-label": "Compactions" }, flags),
    el("div", { class: "side token-axis", "aria-hidden": "true" }, calls.length > 0 && tokenAxis(scale)),
    plot,
    el("div", { class: "side" }),
    el("div", { class: "message-axis", "aria-hidden": "true" }, messageAxis(report, scale)),
    nodes.length > 0 && [el("div", { class: "side caption", "aria-hidden": "true" }, "Summary graph"), graph.element],
  );
  rows.style.setProperty("--marks", `${Math.max(flags.length, nodes.length / 2)}`);

  const scroller = el("div", { class: "scroller" }, rows);
  const element = el(
    "section",
    { class: "card chart", "aria-label": "Fill" },
    el("header", {}, el("h2", {}, "Fill"), readout, legend(calls.at(-1))),
    scroller,
  );

  function select(target: Target): void {
    const { kind, id } = target;
    const ranges = kind === "node" ? nodes[id - 1]?.messages : compactions[id - 1]?.covers;
    const [low, high] = ranges ? extentOf(ranges) : [1, 0];
    place(covered, { left: scale.x(low - 1), width: scale.x(high - low + 1) });
    chooseFlag(kind === "compaction" ? id - 1 : undefined);
    graph.select(target);
    revealSideways(scroller, rows.querySelector("[aria-pressed=true]"));
  }
  return { element, select };
}

/** Unlike `scrollIntoView`, this leaves the page where it is. */
function revealSideways(scroller: HTMLElement, mark: Element | null): void {
  if (!mark) return;
  const [frame, { left, right }] = [scroller.getBoundingClientRect(), mark.getBoundingClientRect()];
  const axisWidth = scroller.querySelector(".side")?.clientWidth ?? 0;
  if (right < frame.left + axisWidth || left > frame.right) scroller.scrollLeft += left - frame.left - frame.width / 2;
}

/** How many of the flags before it can push a flag aside. */
const CROWD = 12;

/** A flag's place as CSS: its own or, at widths where that is taken, just past the flags before it. */
function spreadOut(places: readonly number[], index: number): string {
  const crowd = places.slice(Math.max(0, index - CROWD), index + 1).reverse();
  const pushed = crowd.map((share, back) => `${share * 100}% + ${back} * var(--flag)`);
  return `min(max(var(--flag) / 2, ${pushed.join(", ")}), 100% - ${places.length - 1 - index} * var(--flag))`;
}

function legend(last: Call | undefined): Child {
  if (!last) return undefined;
  const keys = {
    "line window": `window ${figure(last.window)}`,
    "line point": `compacts at ${figure(last.point)}`,
    "notice level-1": NOTICES[1],
    "notice level-2": NOTICES[2],
    flag: "compaction",
  };
  const items = Object.entries(keys).map(([kind, name]) => el("li", {}, el("span", { class: kind }), name));
  return el("ul", { class: "legend" }, items);
}

/** Makes the plot a slider over the calls, for the pointer and the keys. */
function followCalls(plot: HTMLElement, readout: HTMLElement, { calls }: Report, { x, y }: Scale, show: Show): void {
  const cursor = plot.appendChild(el("div", { class: "cursor" }));
  let current = 0;
  function moveTo(index: number): void {
    const call = calls[index];
    if (!call) return;
    current = index;
    const text = describeCall(call, index);
    place(cursor, { left: x(call.messages), height: y(call.tokens) });
    fill(readout, text);
    Object.assign(plot, { ariaValueNow: `${index + 1}`, ariaValueText: text });
  }
  function open(): void {
    const { compaction, messages = 1 } = calls[current] ?? {};
    if (compaction) show({ kind: "compaction", id: compaction });
    show({ kind: "message", id: messages });
  }
  function followPointer({ clientX }: MouseEvent): void {
    const { left, width } = plot.getBoundingClientRect();
    const distance = (call: Call | undefined) => Math.abs(x(call?.messages ?? 0) - (clientX - left) / width);
    moveTo(calls.reduce((best, call, index) => (distance(call) <= distance(calls[best]) ? index : best), 0));
  }

  const range = { ariaValueMin: "1", ariaValueMax: `${calls.length}` };
  Object.assign(plot, { tabIndex: 0, role: "slider", ariaLabel: "Model calls; Enter opens one", ...range });
  plot.addEventListener("pointermove", followPointer);
  plot.addEventListener("click", (event) => {
    followPointer(event);
    open();
  });
  plot.addEventListener("keydown", (event) => {
    if (event.key === "Enter") return open();
    moveTo(steppedTo(event, current, calls.length) ?? current);
    cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  moveTo(calls.length - 1);
}

const describeCall = (call: Call, index: number): string =>
  [
    `Call ${figure(index + 1)}, up to #${call.messages}`,
    `${call.isCounted ? "" : "about "}${figure(call.tokens)} tokens`,
    `${Math.round((call.tokens / call.window) * 100)}% of the window`,
    call.notice && NOTICES[call.notice],
    call.compaction && `compaction ${call.compaction}`,
    call.skipped,
  ]
    .filter(Boolean)
    .join(" · ");
