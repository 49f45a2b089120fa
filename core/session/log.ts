import type { Amendment } from "../compaction/amendment.js";
import type { Measurement } from "../fill/gauge.js";
import type { Fired } from "../fill/notice-level.js";
import type { Role } from "../transcript/message.js";
import type { Ranges } from "../transcript/ranges.js";

// A session is an append-only log of these events. They are stored as JSON: add fields, never change their meaning.

/** What every turn needs to know of a stored message, so that its body can stay in the store. */
export interface Header {
  readonly print: string;
  readonly role: Role;
  readonly tokens: number;
  /** The message it followed when it arrived; 0 at the start of a conversation, -1 for a leading system message. */
  readonly parent: number;
  /** When it was written, in Unix milliseconds. */
  readonly at: number;
  /** A person is speaking. */
  readonly request?: true;
  /** It holds tool calls. */
  readonly calls?: true;
  /** It holds tool results, so a view cannot start with it. */
  readonly answers?: true;
  /** It holds reasoning that is bound to its prefix. */
  readonly bound?: true;
}

/** The form in which a message is shown when that is not its original. */
export interface Form {
  readonly id: number;
  readonly amendment: Amendment;
  readonly print: string;
  readonly tokens: number;
}

/** A message that left the tail but is repeated word for word under the summary. */
export interface Carried {
  readonly id: number;
  readonly reason: "system" | "pinned" | "request";
  /** The tokens it is clipped to, if it does not fit whole. */
  readonly clip?: number | undefined;
  readonly dropMedia?: true | undefined;
}

/** One compaction; a later mark with the same id replaces it. Its summary text is the `compaction` row with that id. */
export interface CompactionMark {
  readonly id: number;
  readonly method: string;
  readonly format: string;
  /** The start of the branch that the summary stands for. */
  readonly covers: Ranges;
  /** The summary nodes that together cover it, oldest first. */
  readonly frontier: readonly number[];
  readonly carried: readonly Carried[];
  /** The last messages that the writer of a warm handoff saw. It tells of them, so one of them must be on the branch. */
  readonly saw?: readonly number[] | undefined;
  /** No message was left after it. */
  readonly emptyTail?: true;
  /** The fingerprints of the summary message and of the reply that bridges to a user's turn. */
  readonly prints: readonly [summary: string, bridge: string];
  /** The size of the summary message, and of the summary text within it. */
  readonly tokens: number;
  readonly summaryTokens: number;
}

/** A view that was handed to the host. */
export interface ViewMark {
  readonly path: Ranges;
  /** The compaction it shows; 0 for none. */
  readonly compaction: number;
  /** The fingerprint of what precedes the conversation: system prompt and tools. */
  readonly frame: string;
  readonly estimate: number;
  readonly tokens: number;
  readonly window: number;
  readonly point: number;
  readonly model?: string | undefined;
}

export type SessionEvent =
  | { readonly type: "messages"; readonly headers: readonly Header[] }
  /** The branch is now the first `kept` messages of the one before (default: none), then `path`. */
  | {
      readonly type: "branch";
      readonly preamble: readonly number[];
      readonly kept?: number;
      readonly path: Ranges;
      readonly length: number;
    }
  | { readonly type: "form"; readonly form: Form }
  | { readonly type: "summaries"; readonly count: number }
  | { readonly type: "compaction"; readonly mark: CompactionMark }
  /** A view of the current branch. */
  | { readonly type: "view"; readonly view: Omit<ViewMark, "path"> }
  | { readonly type: "usage"; readonly measurement: Measurement; readonly cached: number }
  /** The notice state from message `after` on; `fired` is absent when the levels are re-armed. */
  | { readonly type: "notice"; readonly after: number; readonly fired?: Fired | undefined }
  | { readonly type: "pin"; readonly id: number; readonly pinned: boolean }
  /** Why a compaction that was called for did not happen. */
  | { readonly type: "skipped"; readonly reason: string };

/** The `log` row whose id is the revision it made. */
export interface LogEntry {
  readonly at: number;
  readonly events: readonly SessionEvent[];
}
