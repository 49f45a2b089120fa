import { wordsOf } from "./terms.js";

export type Speaker = "user" | "assistant" | "tool";

/** What an entry is, which decides the heading it is printed under and how fast it ages. */
export type Kind = "rule" | "fact" | "turn" | "done" | "open" | "error" | "command" | "changed" | "read" | "located";

/** The unit that a brief chooses or leaves out: a sentence, a tool call with its outcome, a step of a plan, a file. */
export interface Entry {
  /** The message it comes from. */
  readonly id: number;
  /** For a sentence, its position within that message. */
  readonly part?: number;
  readonly kind: Kind;
  readonly by: Speaker;
  /** One line, with secrets masked and tool output in quotes. */
  readonly text: string;
  /** What it is worth on its own, before age, focus and overlap with other entries count. */
  readonly weight: number;
  /** The keys under which a later event settles it. Any one will do. */
  readonly subjects?: readonly string[];
}

/** What a brief chose from a stretch of messages. Plain JSON, stored in summary nodes: fields are never renamed. */
export interface Digest {
  /** The stretch's last message. */
  readonly last: number;
  /** The message that holds its first instruction. */
  readonly goal?: number;
  /** In the order of the conversation. */
  readonly entries: readonly Entry[];
  /** File names, identifiers and ids, each with its weight as of `last`. */
  readonly names: readonly (readonly [name: string, weight: number])[];
  /** Entries on these subjects that are older than the given message no longer hold, in any digest. */
  readonly settled: readonly (readonly [subject: string, id: number])[];
}

/** Subjects of the conversation itself: the assistant's last question, and its last finished reply. */
export const QUESTION = "question";
export const REPLY = "reply";

/** What stands between a user's answer and the question that it answers. */
export const ASKED = " [asked: ";

export const isFile = ({ kind }: Entry): boolean => kind === "changed" || kind === "read";

export const isGoal = ({ id, by }: Entry, goal: number | undefined): boolean => id === goal && by === "user";

/** A sentence of a user or the assistant, as opposed to a call or a step of a plan. */
export const isSaid = ({ part }: Entry): boolean => part !== undefined;

/** The latest message of the user's after the goal, and the assistant's latest if that came after both. */
export function lastExchange({ entries, goal }: Digest): { request: number | undefined; reply: number | undefined } {
  const request = entries.findLast((entry) => entry.by === "user" && isSaid(entry) && isWordy(entry))?.id;
  const reply = entries.findLast((entry) => entry.by === "assistant" && isSaid(entry))?.id;
  return { request: request === goal ? undefined : request, reply: (reply ?? 0) > (request ?? 0) ? reply : undefined };
}

/** More than "ok" or "go on". */
const isWordy = ({ text }: Entry): boolean => wordsOf(text).length >= 2;

export const inOrder = (a: Entry, b: Entry): number => a.id - b.id || (a.part ?? 0) - (b.part ?? 0);

/** A short key (FNV-1a) that gives away nothing of a command or path. Keys are stored, so this never changes. */
export function subjectKey(subject: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < subject.length; index++) hash = Math.imul(hash ^ subject.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** From 1 for the newest message down to a half at `halfLife` messages. Plain arithmetic, so that runtimes agree. */
export const freshness = (age: number, halfLife: number): number => halfLife / (halfLife + Math.max(0, age));
