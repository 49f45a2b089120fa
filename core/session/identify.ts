import { addTo } from "../add-to.js";
import { type Message, partsOf } from "../transcript/message.js";
import type { Ranges } from "../transcript/ranges.js";
import { type Known, reconcile } from "../transcript/reconcile.js";
import { isRequest } from "../transcript/request.js";
import type { Header } from "./log.js";
import { isToolTraffic } from "./pruned.js";
import type { SessionState } from "./state.js";

/** The `parent` of leading system messages, which stand outside every branch. */
const PREAMBLE = -1;

export interface Identified {
  /** The number of each input message; undefined for those the engine wrote. */
  readonly ids: readonly (number | undefined)[];
  readonly preamble: readonly number[];
  readonly path: Ranges;
  /** The input messages that are not stored yet, in the order of their numbers. */
  readonly arrivals: readonly { readonly index: number; readonly id: number; readonly parent: number }[];
}

/** Numbers an input whose first `preambleLength` messages are system messages. See `reconcile` for `windows`. */
export function identify(
  state: SessionState,
  prints: readonly string[],
  preambleLength: number,
  windows: boolean,
): Identified {
  const known = knownFrom(state);
  let count = known.count;
  const preamble = storedPreamble(state, known, prints.slice(0, preambleLength)).map((id) => id ?? ++count);
  const { ids, path } = reconcile({ ...known, count }, prints.slice(preambleLength), windows);
  const all = Array.of<number | undefined>().concat(preamble, ids);

  const arrivals = [];
  for (let index = 0; index < all.length; index++) {
    const id = all[index];
    if (id === undefined || id <= known.count) continue;
    const previous = index > preambleLength ? all[index - 1] : undefined;
    arrivals.push({ index, id, parent: index < preambleLength ? PREAMBLE : (previous ?? predecessor(path, id)) });
  }
  return { ids: all, preamble, path, arrivals };
}

/** The stored system message that each print is, if any: one of the present ones if possible, and none twice. */
function storedPreamble(state: SessionState, known: Known, prints: readonly string[]): (number | undefined)[] {
  const isUnchanged = prints.every((print, index) => known.matches(state.preamble[index] ?? 0, print));
  if (isUnchanged) return state.preamble.slice(0, prints.length);
  const lastFirst = new Map<string, number[]>();
  for (const id of [...new Set([...state.preamble, ...known.childrenOf(PREAMBLE)])].reverse()) {
    for (const print of known.printsOf(id)) addTo(lastFirst, print, id);
  }
  const taken = new Set<number | undefined>();
  return prints.map((print) => {
    const id = lastFirst.get(print)?.pop();
    if (taken.has(id)) return undefined;
    taken.add(id);
    return id;
  });
}

function predecessor(path: Ranges, id: number): number {
  const run = path.findIndex(([first, last]) => first <= id && id <= last);
  return path[run]?.[0] === id ? (path[run - 1]?.[1] ?? 0) : id - 1;
}

function knownFrom({ headers, path, jumps, lastLength, forms, compactions }: SessionState): Known {
  let forks: Map<number, number[]> | undefined;
  const issued = issuedBy(compactions);
  const hasForm = (id: number, print: string) => forms.get(id)?.some((form) => form.print === print) ?? false;
  return {
    count: headers.length,
    path,
    lastLength,
    matches: (id, print) => headers[id - 1]?.print === print || hasForm(id, print),
    printsOf: (id) => [headers[id - 1], ...(forms.get(id) ?? [])].flatMap((form) => form?.print ?? []),
    isDistinctive: (id) => headers[id - 1]?.calls === true,
    isToolTraffic: (id) => isToolTraffic(headers[id - 1]),
    childrenOf(parent) {
      // A child arrives after its parent, so an ordinary turn, which extends the newest message, searches nothing.
      const jumped = jumps.get(parent) ?? [];
      if (parent >= headers.length) return jumped;
      forks ??= findForks(headers);
      return [...(headers[parent]?.parent === parent ? [parent + 1] : []), ...(forks.get(parent) ?? []), ...jumped];
    },
    standsFor: (print) => issued.get(print),
  };
}

const issuedCache = new WeakMap<SessionState["compactions"], ReadonlyMap<string, Ranges>>();

/** What each summary message and bridge stands for, by print. Every input message is looked up, so this is made once. */
function issuedBy(compactions: SessionState["compactions"]): ReadonlyMap<string, Ranges> {
  const entries = () =>
    compactions.flatMap(({ prints: [summary, bridge], covers }) => [[summary, covers] as const, [bridge, []] as const]);
  const byPrint = issuedCache.get(compactions) ?? new Map<string, Ranges>(entries());
  issuedCache.set(compactions, byPrint);
  return byPrint;
}

/** The children that did not arrive right after their parent, by parent. */
function findForks(headers: readonly Header[]): Map<number, number[]> {
  const forks = new Map<number, number[]>();
  for (const [index, { parent }] of headers.entries()) {
    if (parent !== index) addTo(forks, parent, index + 1);
  }
  return forks;
}

export const headerFor = (message: Message, facts: Pick<Header, "print" | "tokens" | "parent" | "at">): Header => ({
  // Spelt out: after a leading spread, V8 gives each header a shape of its own, and every turn reads them slowly.
  print: facts.print,
  tokens: facts.tokens,
  parent: facts.parent,
  at: facts.at,
  role: message.role,
  ...(isRequest(message) && { request: true }),
  ...(partsOf(message, "call").length > 0 && { calls: true }),
  ...((message.role === "tool" || partsOf(message, "result").length > 0) &&
    message.role !== "assistant" && { answers: true }),
  ...(partsOf(message, "reasoning").some((part) => part.bound) && { bound: true }),
});
