import type { Message } from "../transcript/message.js";

/** Changes to a copy of a host's message. Whatever is not named stays as it is. */
export interface Edit {
  /** Applied to the prose, all text blocks as one. */
  readonly text?: (text: string) => string;
  /** Applied to the text of each tool result. */
  readonly result?: (text: string) => string;
  /** Applied to each call's arguments, as text. JSON in, JSON out. */
  readonly input?: (input: string) => string;
  /** Replaces each image or file with this text. */
  readonly media?: string;
  /** Removes reasoning, where the format allows that without breaking the message. */
  readonly dropReasoning?: boolean;
  /** Added after the content of a user message or tool result. */
  readonly append?: string;
  /** Removes prompt-cache markers, of which providers accept only a few. */
  readonly dropCacheMarkers?: boolean;
}

/** The place within a message that a format cannot read, and why. */
export interface Unreadable {
  readonly path: string;
  readonly reason: string;
}

/**
 * One provider's or framework's message shape. Every method is pure and, but for `toData`, works on plain data,
 * so that any process can read what another stored. Internal: users choose a format by its name.
 */
export interface Format {
  /** Stored with each message: never rename one. */
  readonly name: string;
  decode(data: unknown): Message | Unreadable;
  /** The message without what hosts change freely between calls, such as cache markers and empty fields. */
  identity(data: unknown): unknown;
  /** A new message of plain text, followed by the images and files of `mediaOf`. */
  create(role: "user" | "assistant", text: string, mediaOf?: unknown): unknown;
  rewrite(data: unknown, edit: Edit): unknown;
  /** For formats whose messages are class instances: to plain data, and back. */
  toData?(message: unknown): unknown;
  fromData?(data: unknown): unknown;
}
