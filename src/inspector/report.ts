import type { SummaryNode } from "../../core/compaction/graph.js";
import type { NoticeLevel } from "../../core/fill/notice-level.js";
import type { NumberedMessage } from "../../core/transcript/message.js";
import type { Ranges } from "../../core/transcript/ranges.js";

/** All that the page shows of one session, as JSON data. */
export interface Report {
  readonly title: string;
  /** Where the conversation comes from, for people. */
  readonly source: string;
  /** Whether the calls were made up for a recorded conversation, or are those that a host really made. */
  readonly isReplay: boolean;
  /** Message `id` is at `id - 1`, and so on for compactions and nodes. */
  readonly messages: readonly ReportMessage[];
  readonly calls: readonly Call[];
  readonly compactions: readonly ReportCompaction[];
  readonly nodes: readonly ReportNode[];
}

export interface ReportMessage extends NumberedMessage {
  readonly tokens: number;
  /** Unix milliseconds, if known. */
  readonly at: number | undefined;
  readonly isPinned: boolean;
  /** A rewind or an edit has left it behind. */
  readonly isOffBranch: boolean;
}

/** One view that was handed to the host. */
export interface Call {
  /** How many messages the session had by then. */
  readonly messages: number;
  readonly tokens: number;
  /** Whether `tokens` is the provider's count of this very request. */
  readonly isCounted: boolean;
  readonly window: number;
  readonly point: number;
  readonly notice: NoticeLevel | undefined;
  /** The id of the compaction that this call made. */
  readonly compaction: number | undefined;
  /** Why a compaction that was due did not happen. */
  readonly skipped: string | undefined;
}

export interface ReportCompaction {
  readonly id: number;
  readonly method: string;
  /** How many messages the session had by then. */
  readonly messages: number;
  readonly covers: Ranges;
  readonly frontier: readonly number[];
  /** The messages that were repeated word for word under the summary. */
  readonly carried: readonly number[];
  readonly tokensBefore: number;
  readonly tokensAfter: number;
  readonly summaryTokens: number;
  readonly text: string;
}

export type ReportNode = Pick<SummaryNode, "id" | "children" | "messages" | "sourceTokens" | "method" | "text">;
