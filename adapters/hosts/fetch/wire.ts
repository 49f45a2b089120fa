import type { Format } from "../../../core/ports/format.js";
import type { Fields } from "../../../core/transcript/json.js";
import type { Reply } from "../shared/reply.js";

/** One provider API, as its requests and responses look over HTTP. */
export interface Wire {
  /** How the path of its URL ends. */
  readonly path: string;
  readonly format: Format;
  /** The field of the request that holds the conversation. */
  readonly field: string;
  /** What the request says, or undefined if it holds no conversation. Throws if the server keeps the history. */
  read(body: Fields): Conversation | undefined;
  reply(body: Fields): Reply;
  /** Starts to put a streamed reply together. The function takes each event, and returns the reply with the last. */
  assemble(): (event: Fields | typeof END) => Reply | undefined;
  /** For APIs that may start a stream and only then refuse the request: whether this event comes before that. */
  isOpening?(event: Fields): boolean;
}

export interface Conversation {
  readonly messages: readonly unknown[];
  readonly system?: unknown;
  readonly tools: unknown;
  /** What the reply must look like. Providers count its schema as input. */
  readonly output: unknown;
  readonly maxOutputTokens: unknown;
}

/** Stands for `[DONE]`, and for the end of a stream. */
export const END = Symbol("end");
