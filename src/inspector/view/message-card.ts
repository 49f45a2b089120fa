import { around, bestPassage } from "../../../core/recall/best-passage.js";
import { eachTerm } from "../../../core/recall/each-term.js";
import { isFields, parseJson } from "../../../core/transcript/json.js";
import type { Part } from "../../../core/transcript/message.js";
import { characterEdge } from "../../../core/transcript/slice-text.js";
import { count, minute } from "../../cli/wording.js";
import type { Matches } from "../message-search.js";
import type { ReportMessage } from "../report.js";
import { button, type Child, el, fill } from "./dom.js";

/** How much of a text is shown at first, in a message that was asked for and in its neighbours. */
const FIRST_CHARS = { chosen: 4_000, other: 500 };
/** How much each press of a button adds. Browsers take seconds to lay out a megabyte. */
const MORE_CHARS = 50_000;

export const messageHeader = ({ id, role, tokens, at, isPinned, isOffBranch }: ReportMessage): HTMLElement =>
  el(
    "header",
    {},
    el("b", {}, `#${id}`),
    el("span", { class: `role ${role}` }, role),
    isPinned && el("span", { class: "role" }, "pinned"),
    isOffBranch && el("span", { class: "role" }, "not on the current branch"),
    el("small", {}, count(tokens, "token"), at !== undefined && ` · ${minute(at)} UTC`),
  );

export function messageCard(message: ReportMessage, isChosen: boolean, matches?: Matches): HTMLElement {
  const parts = message.parts.map((part) => {
    const [label, text] = describePart(part);
    return el(
      "div",
      { class: `part ${part.type}` },
      label && el("span", { class: "label" }, label),
      text && excerpt(text, FIRST_CHARS[isChosen ? "chosen" : "other"], isChosen ? matches : undefined),
    );
  });
  const attributes = { tabindex: -1, "aria-label": `Message ${message.id}`, "aria-current": String(isChosen) };
  return el("article", { class: "message", ...attributes }, messageHeader(message), parts);
}

function describePart(part: Part): [label: string, text: string] {
  switch (part.type) {
    case "text":
      return ["", part.text];
    case "reasoning":
      return ["reasoning", part.text];
    case "call":
      return [`${part.name}()`, readableArguments(part.input)];
    case "result":
      return [part.isError ? "error" : "", part.text];
    case "media":
      return [`[${part.kind}]`, ""];
    case "opaque":
      return ["other content", part.text];
  }
}

/** An argument to a line, with strings unescaped, unless parsing would change something, such as a long number. */
function readableArguments(input: string): string {
  const fields = parseJson(input);
  if (!isFields(fields) || JSON.stringify(fields) !== input) return input;
  const line = ([name, value]: [string, unknown]) =>
    `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
  return Object.entries(fields).map(line).join("\n");
}

/** The start of a text or its best passage, with buttons for what comes before and after. */
function excerpt(text: string, chars: number, matches: Matches | undefined): HTMLElement {
  const passage = matches ? bestPassage(text, matches.query, matches.weights) : { start: 0, end: 0 };
  const element = el("div", { class: "excerpt", tabindex: -1 });
  function draw(start: number, end: number): void {
    const more = (left: number, where: string, from: number, to: number) => {
      const reveal = () => {
        draw(characterEdge(text, Math.max(0, from)), characterEdge(text, Math.min(text.length, to)));
        element.focus({ preventScroll: true });
      };
      return left > 0 && button({ class: "more" }, reveal, `${count(left, "character")} ${where}`);
    };
    fill(
      element,
      more(start, "before", start - MORE_CHARS, end),
      el("div", { class: "text" }, highlighted(text.slice(start, end), matches)),
      more(text.length - end, "more", start, end + MORE_CHARS),
    );
  }
  const { start, end } = around(text, passage, text.length < chars * 1.3 ? text.length : chars);
  draw(start, end);
  return element;
}

/** `text`, with the words that a search looked for marked. */
export function highlighted(text: string, matches: Matches | undefined): Child {
  if (!matches) return text;
  const pieces: Child[] = [];
  let done = 0;
  eachTerm(text, (term, start, end) => {
    if (start < done || !matches.weights.has(term)) return;
    pieces.push(text.slice(done, start), el("mark", {}, text.slice(start, end)));
    done = end;
  });
  return [pieces, text.slice(done)];
}
