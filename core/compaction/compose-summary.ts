import { type BriefOptions, fileLedger, formatBrief } from "../brief/index.js";
import { type CountTokens, estimateTokens } from "../fill/estimate-tokens.js";
import { type Ranges, showSpan } from "../transcript/ranges.js";
import type { SummaryNode } from "./graph.js";
import { shorten } from "./shorten.js";
import { frameSummary, nodeIndex, shortNodeIndex } from "./summary-message.js";

/** What surrounds a summary, and the room for both. */
export interface Layout {
  readonly covers: Ranges;
  readonly tokens: number;
  /** Lines that must appear word for word. */
  readonly verbatim: readonly string[];
  /** Lines that are left out where room is short. */
  readonly hints: readonly string[];
  readonly brief: Omit<BriefOptions, "maxTokens">;
  readonly count: CountTokens;
}

const LEDGER_SHARE = 0.15;
/** The least that the brief gets, where it has to speak for some of the frontier. */
const BRIEF_SHARE = 0.4;
const LABEL_TOKENS = 20;
/** Less than this of an account says too little. */
const LEAST_ACCOUNT = 40;

/** The room for models' texts in a summary over `frontier`. */
export const accountTokens = (frontier: readonly SummaryNode[], layout: Layout): number =>
  Math.floor((layout.tokens - layout.count(framer(frontier, layout)(""))) * (1 - LEDGER_SHARE)) - LABEL_TOKENS;

/**
 * The framed summary for a view: the most valuable `accounts`, and a brief of the nodes that those leave out.
 * It exceeds the layout's tokens only if the bare frame does.
 */
export function composeSummary(
  frontier: readonly SummaryNode[],
  accounts: readonly SummaryNode[],
  layout: Layout,
): string {
  const frame = framer(frontier, layout);
  const framing = layout.count(frame(""));
  const allowed = layout.tokens - framing;
  // The parts budget by estimate, and the user's counter may count differently.
  for (let room = allowed; room > 0; ) {
    const body = bodyOf(frontier, accounts, room, layout);
    const used = layout.count(frame(body)) - framing;
    if (used <= allowed) return frame(body);
    room = Math.floor(Math.min(room, estimateTokens(body)) * Math.min(0.95, allowed / used));
  }
  return frame("");
}

function framer(frontier: readonly SummaryNode[], { covers, tokens, verbatim, hints, count }: Layout) {
  const choices = [
    [nodeIndex(frontier), ...verbatim, ...hints],
    [shortNodeIndex(frontier), ...verbatim, ...hints],
  ];
  const roomy = choices.find((notes) => count(frameSummary("", covers, notes)) <= tokens * 0.6);
  return (body: string) => frameSummary(body, covers, roomy ?? [shortNodeIndex(frontier), ...verbatim]);
}

function bodyOf(frontier: readonly SummaryNode[], accounts: readonly SummaryNode[], room: number, layout: Layout) {
  const digestsOf = (nodes: readonly SummaryNode[]) => nodes.map(({ digest }) => digest);
  const ledgerOf = (nodes: readonly SummaryNode[]) =>
    nodes.length > 0 ? fileLedger(digestsOf(nodes), Math.floor(room * LEDGER_SHARE)) : "";
  const spare = room - estimateTokens(ledgerOf(accounts));
  const generous = choose(accounts, spare);
  const chosen = frontier.every(({ id }) => generous.has(id)) ? generous : choose(accounts, spare - room * BRIEF_SHARE);

  const told = [
    ...accounts.flatMap(({ id }) => chosen.get(id) ?? []),
    ledgerOf(frontier.filter(({ id }) => chosen.has(id))),
  ].filter(Boolean);
  const rest = frontier.filter(({ id }) => !chosen.has(id));
  if (rest.length === 0) return told.join("\n");
  const label = told.length > 0 ? [`Notes on ${rest.map(({ messages }) => showSpan(messages)).join(", ")}:`] : [];
  const maxTokens = Math.max(0, room - estimateTokens([...told, ...label].join("\n")));
  return [...told, ...label, formatBrief(digestsOf(rest), { ...layout.brief, maxTokens })].join("\n");
}

/** The texts to show, by node. The newest comes first, as it says where things stand; then those that cover most. */
function choose(accounts: readonly SummaryNode[], tokens: number): Map<number, string> {
  const byValue = [...accounts.slice(-1), ...accounts.slice(0, -1).sort((a, b) => b.sourceTokens - a.sourceTokens)];
  const chosen = new Map<number, string>();
  let left = tokens - LABEL_TOKENS;
  for (const node of byValue) {
    if (left < Math.min(LEAST_ACCOUNT, estimateTokens(node.text))) continue;
    const text = shorten(node.text, left);
    const kind = node.method === "warm" ? "Handoff after" : "On";
    const shown = `${kind} ${showSpan(node.messages)}${text === node.text ? "" : `, abridged from node ${node.id}`}:\n${text}`;
    chosen.set(node.id, shown);
    left -= estimateTokens(shown) + 1;
  }
  return chosen;
}
