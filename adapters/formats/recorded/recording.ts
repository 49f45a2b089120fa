import type { Usage } from "../../../core/fill/usage.js";
import type { Ranges } from "../../../core/transcript/ranges.js";

/** What a file or a database holds. */
export interface Recording {
  /** What wrote it, for people: "Claude Code session". */
  readonly kind: string;
  readonly sessions: readonly RecordedSession[];
  readonly skipped: readonly Skipped[];
}

export interface RecordedLabels {
  readonly id?: string | undefined;
  readonly title?: string | undefined;
  readonly platform?: string | undefined;
  readonly parent?: string | undefined;
}

/** One conversation, with its messages in the shape that its agent gave them. */
export interface RecordedSession extends RecordedLabels {
  /** The name of the messages' format. */
  readonly format: string;
  readonly messages: readonly unknown[];
  /** One for each message, in Unix milliseconds. */
  readonly timestamps: readonly (number | undefined)[];
  readonly requests: readonly RecordedRequest[];
  readonly compactions: readonly RecordedCompaction[];
  /** Only in tidemark's own export: all that a list of messages cannot say. */
  readonly archived?: ArchivedSession | undefined;
}

/** A provider's count of one request. It includes a system prompt and tools, which most files do not hold. */
export interface RecordedRequest extends Usage {
  /** The index of the reply's first message: the request held those before it. */
  readonly before: number;
  readonly model: string | undefined;
}

/** A point at which the recorded agent compacted. The messages on both sides of it are kept. */
export interface RecordedCompaction {
  /** The index of the first message after it. */
  readonly before: number;
  /** Empty if the agent left none that can be read. */
  readonly summary: string;
}

export interface ArchivedSession {
  readonly owner: string | undefined;
  /** Every message of every branch. Message `id` is at `id - 1`. */
  readonly rows: readonly ArchivedMessage[];
  readonly preamble: readonly number[];
  readonly path: Ranges;
  readonly pins: readonly number[];
}

/** All that was left out for one reason. */
export interface Skipped {
  readonly reason: string;
  readonly count: number;
  /** The place of the first, such as "line 12". */
  readonly first: string;
}

export interface ArchivedMessage {
  readonly format: string;
  readonly at: number;
  readonly source: string | undefined;
  /** The message it followed: 0 for none, -1 for a leading system message. */
  readonly parent: number;
  /** Its fingerprint, if that is not the one of `data`: a placeholder keeps that of the message it stands for. */
  readonly print?: string | undefined;
  readonly data: unknown;
}
