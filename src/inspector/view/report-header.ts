import { sumOf } from "../../../core/sum-of.js";
import { figure } from "../../cli/wording.js";
import type { Report } from "../report.js";
import { el, svg } from "./dom.js";

const logo = (): SVGElement =>
  svg(
    "svg",
    { class: "logo", viewBox: "0 0 16 16", role: "img", "aria-label": "tidemark" },
    svg("path", { d: "M2 3h12M2 8q3-3 6 0t6 0M2 12.5q3-3 6 0t6 0" }),
  );

export function reportHeader({ title, source, isReplay, messages, calls, compactions }: Report): HTMLElement {
  const figures = {
    Messages: messages.length,
    "Tokens archived": sumOf(messages, ({ tokens }) => tokens),
    "Model calls": calls.length,
    "Largest request": calls.reduce((most, { tokens }) => Math.max(most, tokens), 0),
    Notices: calls.filter(({ notice }) => notice).length,
    Compactions: compactions.length,
  };
  return el(
    "header",
    { class: "top" },
    logo(),
    el(
      "div",
      { class: "titles" },
      el("h1", {}, title),
      el("p", { class: "readout" }, `${source} · ${isReplay ? "replayed, with estimated sizes" : "as it happened"}`),
    ),
    el(
      "dl",
      {},
      Object.entries(figures).map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, figure(value)))),
    ),
  );
}
