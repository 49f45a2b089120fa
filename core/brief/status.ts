import { candidatesOf } from "./candidates.js";
import { correctionsAmong } from "./corrections.js";
import { isQuestion } from "./cues.js";
import {
  type Digest,
  type Entry,
  inOrder,
  isGoal,
  isSaid,
  lastExchange,
  REPLY,
  type Speaker,
  subjectKey,
} from "./digest.js";
import { Layout, separator } from "./format.js";
import { merge } from "./merge.js";
import { select } from "./select.js";

export interface Line {
  readonly id: number;
  readonly by: Speaker;
  readonly text: string;
}

export interface Status {
  readonly goal: Line | undefined;
  /** Instructions, decisions, what is done and the latest exchange, oldest first. */
  readonly status: Line[];
  /** Open points, errors with no later success, and a last request or question that has no answer yet. */
  readonly open: Line[];
}

/** How many sentences of the last reply may tell where things stand. */
const REPLY_SENTENCES = 2;

/** Where things stand, for the opener of a new chat. The lines' texts together fit `maxTokens`. */
export function statusOf(digests: readonly Digest[], maxTokens: number): Status {
  const digest = merge(digests);
  const { request = 0, reply } = lastExchange(digest);
  const gist = digest.entries
    .filter((entry) => entry.id === reply && entry.kind === "turn" && isSaid(entry))
    .slice(0, REPLY_SENTENCES);
  const worked = workedOn(digest.entries);
  // The way here is for the new chat to look up: earlier tasks, questions and replies, and the steps that were ticked off.
  const tellsStatus = (entry: Entry) => {
    const { id, by, kind, text } = entry;
    if (by === "tool") return kind === "done" || kind === "error";
    if (kind !== "turn") return kind !== "done" || isSaid(entry) || id > request;
    if (by === "assistant") return gist.includes(entry);
    return id === request || id === digest.goal || !(isQuestion(text) || worked.has(id));
  };
  const { choices } = select({ ...digest, entries: withCorrections(digest, tellsStatus), names: [] }, { maxTokens });
  const chosen = choices.map(({ entry }) => entry).sort(inOrder);

  const isUnanswered = request > (new Map(digest.settled).get(subjectKey(REPLY)) ?? 0);
  const isOpen = ({ id, kind }: Entry) => kind === "open" || kind === "error" || (id === request && isUnanswered);
  const rest = chosen.filter((entry) => !isGoal(entry, digest.goal));
  return {
    goal: linesOf(chosen.filter((entry) => isGoal(entry, digest.goal)))[0],
    status: linesOf(rest.filter((entry) => !isOpen(entry))),
    open: linesOf(rest.filter(isOpen)),
  };
}

/** The entries that are wanted, and whatever may have overtaken them. */
function withCorrections(digest: Digest, isWanted: (entry: Entry) => boolean): Entry[] {
  const candidates = candidatesOf(digest, new Layout(digest));
  const correctionsOf = correctionsAmong(candidates);
  const kept = new Set(candidates.filter(({ entry }) => isWanted(entry)));
  for (const candidate of kept) for (const later of correctionsOf(candidate)) kept.add(later);
  return Array.from(kept, ({ entry }) => entry).sort(inOrder);
}

/** The user's messages that the assistant met with tool calls. */
function workedOn(entries: readonly Entry[]): Set<number> {
  const worked = new Set<number>();
  let request = 0;
  for (const { id, by } of entries) {
    if (by === "user") request = id;
    else if (by === "tool") worked.add(request);
  }
  return worked;
}

/** One line for each message. With no heading above it, a call or a step must say itself that it is done. */
function linesOf(entries: readonly Entry[]): Line[] {
  const lines: Line[] = [];
  for (const [index, entry] of entries.entries()) {
    const { id, by, kind } = entry;
    const text = kind === "done" && !isSaid(entry) ? `✓ ${entry.text}` : entry.text;
    const before = entries[index - 1];
    const start = before?.id === id && before.by === by ? lines.pop()?.text + separator(before, entry) : "";
    lines.push({ id, by, text: start + text });
  }
  return lines;
}
