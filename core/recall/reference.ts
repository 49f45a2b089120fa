import type { Span } from "./best-passage.js";

/** Names a message or a summary node: `#17`, `chat-42#17` in another session, `#17:120-180` for a part of its text. */
export interface Reference {
  readonly sessionId?: string | undefined;
  readonly id: number;
  readonly span?: Span | undefined;
}

/** Also reads what models make of references: `17`, `"17"`, `"(#17)"`, `"node 5"`. */
export function parseReference(value: unknown): Reference | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const trimmed = String(value).trim();
  const text = /^[([]/.test(trimmed) && /[)\]]$/.test(trimmed) ? trimmed.slice(1, -1) : trimmed;
  const hash = text.lastIndexOf("#");
  const tail = /^(?:node|message)? ?(\d{1,15})(?::(\d{1,15})-(\d{1,15}))?$/i.exec(text.slice(hash + 1));
  if (!tail) return undefined;
  const [, id, start, end] = tail;
  const before = text.slice(0, Math.max(0, hash));
  // "#2–#84" is a range of messages, not message 84 of the session "#2–".
  if (/^#\d+ ?[–—-] ?$/.test(before)) return undefined;
  return {
    sessionId: /^(?:node |message )?$/i.test(before) ? undefined : before,
    id: Number(id),
    span: start === undefined ? undefined : { start: Number(start), end: Number(end) },
  };
}

/** The reference as the session `from` has to spell it. */
export function showReference({ sessionId, id, span }: Reference, from: string): string {
  const session = sessionId === undefined || sessionId === from ? "" : sessionId;
  const text = `${session}#${id}${span ? `:${span.start}-${span.end}` : ""}`;
  // Brackets keep the white space at the start of a session's id.
  return text === text.trim() ? text : `(${text})`;
}
