import { estimateTokens } from "../fill/estimate-tokens.js";
import { type Digest, type Entry, inOrder, isFile, isGoal, lastExchange, REPLY, subjectKey } from "./digest.js";
import { merge } from "./merge.js";
import { select } from "./select.js";

export interface Line {
  readonly id: number;
  readonly text: string;
}

export interface Status {
  readonly goal: Line | undefined;
  /** Instructions, decisions, what is done and the latest exchange, oldest first. */
  readonly status: Line[];
  /** Open points, errors with no later success, and a last request or question that has no answer yet. */
  readonly open: Line[];
}

/** Where things stand, for the opener of a new chat. The lines' texts together fit `maxTokens`. */
export function statusOf(digests: readonly Digest[], maxTokens: number): Status {
  const digest = merge(digests);
  const isSpoken = ({ by, kind }: Entry) => by !== "tool" || kind === "done" || kind === "error";
  const { choices } = select({ ...digest, entries: digest.entries.filter(isSpoken), names: [] }, { maxTokens });
  const chosen = choices.map(({ entry }) => entry).sort(inOrder);

  const { request = 0 } = lastExchange(digest);
  const isUnanswered = request > (new Map(digest.settled).get(subjectKey(REPLY)) ?? 0);
  const isOpen = ({ id, kind }: Entry) =>
    kind === "open" || kind === "error" || (kind === "turn" && id === request && isUnanswered);
  const rest = chosen.filter((entry) => !isGoal(entry, digest.goal));
  const goal = chosen.filter((entry) => isGoal(entry, digest.goal));
  return {
    goal: goal[0] && { id: goal[0].id, text: goal.map(({ text }) => text).join(" ") },
    status: rest.filter((entry) => !isOpen(entry)).map(lineOf),
    open: rest.filter(isOpen).map(lineOf),
  };
}

/** With no heading above it, a line must say itself that it is done, or that it is an earlier request. */
function lineOf({ id, kind, by, text, part }: Entry): Line {
  if (kind === "done" && part === undefined) return { id, text: `✓ ${text}` };
  return { id, text: kind === "turn" ? `${by === "user" ? "User" : "Assistant"}: ${text}` : text };
}

/** The files changed and read, each with its `(#N)`; empty if there are none. */
export function fileLedger(digests: readonly Digest[], maxTokens: number): string {
  const { last, entries } = merge(digests);
  // No file is noise here, however old: the weights only decide which go first.
  const files = entries
    .filter(isFile)
    .map((entry) => ({ ...entry, weight: entry.weight * estimateTokens(entry.text) * 4 }));
  return select({ last, entries: files, names: [], settled: [] }, { maxTokens }).text;
}
