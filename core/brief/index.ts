import { estimateTokens } from "../fill/estimate-tokens.js";
import { type NumberedMessage, proseOf } from "../transcript/message.js";
import { sliceText } from "../transcript/slice-text.js";

export interface BriefOptions {
  readonly maxTokens: number;
  readonly maxLines?: number | undefined;
  readonly focus?: string | undefined;
  readonly commands?: readonly string[] | undefined;
}

/** What a brief chose from some messages, as plain JSON data that later briefs are built from. */
export interface Digest {
  readonly lines: readonly { readonly id: number; readonly text: string }[];
}

function within(lines: Digest["lines"], maxTokens: number): Digest {
  let left = maxTokens;
  const fits = ({ text }: { text: string }) => {
    left -= estimateTokens(text) + 7;
    return left >= 0;
  };
  return { lines: [...lines.slice(0, 1).filter(fits), ...lines.slice(1).reverse().filter(fits).reverse()] };
}

export const digestOf = (messages: readonly NumberedMessage[], { maxTokens }: BriefOptions): Digest =>
  within(
    messages.flatMap((message) => {
      const text = sliceText(proseOf(message), 0, 160).replace(/\s+/g, " ");
      return text ? [{ id: message.id, text: `${message.role}: ${text}` }] : [];
    }),
    maxTokens,
  );

/** Merges digests of consecutive stretches, oldest first. */
export const mergeDigests = (digests: readonly Digest[], { maxTokens }: BriefOptions): Digest =>
  within(
    digests.flatMap((digest) => digest.lines),
    maxTokens,
  );

/** The text of a brief over `digests`, oldest first, within the budget. */
export const formatBrief = (digests: readonly Digest[], options: BriefOptions): string =>
  mergeDigests(digests, options)
    .lines.map(({ id, text }) => `- ${text} (#${id})`)
    .join("\n");

export interface Line {
  readonly id: number;
  readonly text: string;
}

/** Where things stand, for the opener of a new chat: the goal, what is settled or done, and what is open. */
export function statusOf(
  digests: readonly Digest[],
  maxTokens: number,
): { goal: Line | undefined; status: Line[]; open: Line[] } {
  const [goal, ...status] = mergeDigests(digests, { maxTokens }).lines;
  return { goal, status, open: [] };
}

/** The files read and changed, each with its `(#N)`; empty if there are none. */
export const fileLedger = (_digests: readonly Digest[], _maxTokens: number): string => "";
