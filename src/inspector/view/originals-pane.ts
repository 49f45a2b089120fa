import { messageOf } from "../../../adapters/tidemark-error.js";
import { count } from "../../cli/wording.js";
import { type Matches, MOST_HITS, messageSearch } from "../message-search.js";
import type { ReportMessage } from "../report.js";
import { button, el, fill } from "./dom.js";
import { highlighted, messageCard, messageHeader } from "./message-card.js";
import { hashOf } from "./target.js";

/** How many messages are drawn on each side of the chosen one, and added by each press of a button. */
const PAGE = 15;

export type OriginalsPane = ReturnType<typeof originalsPane>;

/** The archived messages, a stretch at a time, and the search over them. */
export function originalsPane(messages: readonly ReportMessage[]) {
  const search = messageSearch(messages);
  const input = el("input", { type: "search", placeholder: "Search, or #N", "aria-label": "Search the originals" });
  const status = el("p", { class: "readout", role: "status" });
  const list = el("div", { class: "body", tabindex: 0 });
  const results = el("div", { class: "body", hidden: "" });
  const back = button({ class: "more", hidden: "" }, returnToResults, "‹ Results");
  const titles = el("div", { class: "titles" }, el("h2", {}, "Originals"), status);
  const element = el(
    "section",
    { class: "card pane", "aria-label": "Originals" },
    el("header", {}, titles, back, el("label", { class: "search" }, input, el("kbd", { "aria-hidden": "true" }, "/"))),
    list,
    results,
  );
  let matches: Matches | undefined;
  /** What had the focus when a message was opened. */
  let opener: Element | null = null;

  function display(pane: HTMLElement, text = `${count(messages.length, "message")} in the archive`): void {
    [list.hidden, results.hidden] = [pane !== list, pane !== results];
    back.hidden = pane === results || !matches;
    fill(status, text);
  }

  /** A button that turns into the next page of messages beyond `edge`. */
  function beyond(edge: number, direction: 1 | -1): HTMLElement[] {
    const left = direction > 0 ? messages.length - edge : edge - 1;
    const reveal = () => {
      const end = edge + direction * Math.min(left, PAGE);
      const cards = (direction > 0 ? messages.slice(edge, end) : messages.slice(end - 1, edge - 1)).map((message) =>
        messageCard(message, false),
      );
      more.replaceWith(...(direction > 0 ? [...cards, ...beyond(end, 1)] : [...beyond(end, -1), ...cards]));
      cards.at(direction > 0 ? 0 : -1)?.focus();
    };
    const more = button({ class: "more wide" }, reveal, count(left, `${direction > 0 ? "later" : "earlier"} message`));
    return left > 0 ? [more] : [];
  }

  function select(id: number, { takeFocus = true } = {}): void {
    const [first, last] = [Math.max(1, id - PAGE), Math.min(messages.length, id + PAGE)];
    const cards = messages.slice(first - 1, last).map((message) => messageCard(message, message.id === id, matches));
    if (!list.contains(document.activeElement)) opener = document.activeElement;
    fill(list, beyond(first, -1), cards, beyond(last, 1));
    display(list);
    const card = cards[id - first];
    if (!card) return;
    const markTop = card.querySelector("mark")?.offsetTop ?? 0;
    list.scrollTop = Math.max(card.offsetTop - 10, markTop - list.clientHeight * 0.7);
    if (!takeFocus) return;
    card.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }

  async function find(text: string): Promise<void> {
    const found = await search(text);
    if (input.value !== text) return;
    matches = text.trim() ? found : undefined;
    if (!matches) return display(list);
    const numbered = messages[Number(/^\s*\(?#(\d+)\)?\s*$/.exec(text)?.[1]) - 1];
    const hits = numbered ? [{ id: numbered.id, snippet: "Open this message" }] : found.hits;
    const links = hits.map(({ id, snippet }) => {
      const message = messages[id - 1];
      const attributes = { class: "message hit", href: hashOf({ kind: "message", id }) };
      return message && el("a", attributes, messageHeader(message), el("p", {}, highlighted(snippet, found)));
    });
    fill(results, links, hits.length === 0 && el("p", { class: "empty" }, "No message holds any of these words."));
    display(results, hits.length < MOST_HITS ? count(hits.length, "result") : `The best ${MOST_HITS} results`);
    results.scrollTop = 0;
  }

  function returnToResults(): void {
    display(results, count(results.querySelectorAll("a").length, "result"));
    (opener instanceof HTMLElement && results.contains(opener) ? opener : input).focus();
  }

  let searching = Promise.resolve();
  input.addEventListener("input", () => {
    searching = find(input.value).catch((error) => display(list, messageOf(error)));
  });
  input.addEventListener("keydown", async ({ key }) => {
    if (key !== "Enter" || !input.value.trim()) return;
    await searching;
    results.querySelector("a")?.click();
  });
  list.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    // Or the key would go on to clear the search field.
    event.preventDefault();
    if (results.contains(opener) || opener === input) returnToResults();
    else if (opener instanceof HTMLElement) opener.focus();
  });
  select(1, { takeFocus: false });
  return { element, select, focusSearch: () => input.select() };
}
