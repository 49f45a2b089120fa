import type { Report } from "../report.js";
import { el, place, svg } from "./dom.js";

export const NOTICES = { 1: "notice", 2: "urgent notice" } as const;

/** Where things go in the plot, as shares of its width and height. */
export interface Scale {
  x(message: number): number;
  y(tokens: number): number;
  readonly mostTokens: number;
}

export function scaleOf({ messages, calls }: Report): Scale {
  const mostTokens = calls.reduce((most, { tokens, window }) => Math.max(most, tokens, window), 1);
  return {
    x: (message) => message / messages.length,
    // A view that was compacted before it was sent may have been far larger than any window.
    y: (tokens) => Math.min(1.04, tokens / mostTokens) / 1.04,
    mostTokens,
  };
}

/** Round numbers up to `most`, at most `count` of them. */
function ticks(most: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / count)));
  const step = power * ([1, 2, 5].find((factor) => power * factor * count >= most) ?? 10);
  return Array.from({ length: Math.floor(most / step) }, (_, index) => (index + 1) * step);
}

const short = new Intl.NumberFormat("en-US", { notation: "compact" });

export const tokenAxis = ({ y, mostTokens }: Scale): HTMLElement[] =>
  ticks(mostTokens, 5).map((tokens) => place(el("span", {}, short.format(tokens)), { bottom: y(tokens) }));

export const messageAxis = ({ messages }: Report, { x }: Scale): HTMLElement[] =>
  ticks(messages.length, 10)
    .filter((id) => x(id) < 0.985)
    .map((id) => place(el("span", {}, `#${id}`), { left: x(id) }));

/** The fill as an area, with the window, the compaction point and the notices. */
export function fillPlot({ calls, compactions }: Report, { x, y, mostTokens }: Scale): Element[] {
  const [first] = calls;
  if (!first) return [];
  const across = (message: number) => (x(message) * 1000).toFixed(2);
  const height = (tokens: number) => (1000 - y(tokens) * 1000).toFixed(2);
  const point = (message: number, tokens: number) => `${across(message)},${height(tokens)}`;
  const outline = calls.map(({ messages, tokens, compaction = 0, point: due }, index) => {
    const before = compactions[compaction - 1]?.tokensBefore;
    // The request that called for a compaction was never sent, so the solid line does not rise to it.
    const crest = before && Math.min(before, Math.max(due, calls[index - 1]?.tokens ?? 0));
    return `${crest ? `L${point(messages, crest)}` : ""}L${point(messages, tokens)}`;
  });
  const unsent = compactions.map((each) => `M${point(each.messages, each.tokensAfter)}V${height(each.tokensBefore)}`);
  const line = `M${point(0, 0)}${outline.join("")}`;
  const level = (name: "window" | "point") => {
    const changes = calls.filter((call, index) => call[name] !== (calls[index - 1] ?? first)[name]);
    const steps = changes.map((call) => `H${across(call.messages)}V${height(call[name])}`);
    return svg("path", { class: name, d: `M0,${height(first[name])}${steps.join("")}H1000` });
  };

  return [
    svg(
      "svg",
      { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", "aria-hidden": "true" },
      ticks(mostTokens, 5).map((tokens) => svg("path", { class: "grid", d: `M0,${height(tokens)}H1000` })),
      svg("path", { class: "water", d: `${line}V1000Z` }),
      level("window"),
      level("point"),
      svg("path", { class: "unsent", d: unsent.join("") }),
      svg("path", { class: "surface", d: line }),
    ),
    ...calls.flatMap(({ notice, messages, tokens }) =>
      notice ? place(el("span", { class: `notice level-${notice}` }), { left: x(messages), bottom: y(tokens) }) : [],
    ),
  ];
}
