import type { SummaryNode } from "../compaction/graph.js";
import type { IndexEntry } from "../ports/store.js";
import { type NumberedMessage, textOf } from "../transcript/message.js";

export const termsOf = (text: string): string[] => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{1,64}/gu))];

function entry(id: number, text: string): IndexEntry {
  const terms = termsOf(text);
  return { id, terms, payloads: terms.map(() => 1) };
}

/** `toolNames` gives the tool that a call id belongs to, where the call is among the messages at hand. */
export const indexMessage = (
  message: NumberedMessage,
  _toolNames: (callId: string) => string | undefined,
): IndexEntry => entry(message.id, textOf(message));

export const indexSummary = (node: SummaryNode): IndexEntry => entry(-node.id, node.text);
