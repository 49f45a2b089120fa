import type { CheckpointChain } from "./checkpoint.js";
import type { Compaction } from "./compaction.js";
import type { EmbedOptions, EmbedProgress } from "./embedder.js";
import type { Format } from "./format.js";
import type { Resend } from "./models.js";
import type { SearchHit, SearchOptions, Tool } from "./recall.js";

/** The message formats that can be chosen by name. `"openai"` is Chat Completions. */
export type FormatName = "openai" | "openai-responses" | "anthropic" | "ai-sdk" | "pi";

export interface SessionOptions {
  /** Whose conversation this is. Sessions of one owner can search each other; nothing reads across owners. */
  readonly owner?: string | undefined;
  /** Where the conversation runs, such as `"cli"` or `"cron"`. Stored with each message as its source. */
  readonly platform?: string | undefined;
  readonly title?: string | undefined;
  /** The id of the session that this one continues. */
  readonly parent?: string | undefined;
}

export interface RecordOptions {
  /** Default: `"openai"`. */
  readonly format?: FormatName | Format | undefined;
  /** When each message was written, in Unix milliseconds, for history that is older than this call. */
  readonly timestamps?: readonly (number | undefined)[] | undefined;
}

export interface PrepareOptions<HostMessage = unknown> {
  /** Default: `"openai"`. */
  readonly format?: FormatName | Format | undefined;
  /** A system prompt that is sent beside the messages. Counted, never changed. */
  readonly system?: unknown;
  /** The tool definitions that are sent with the request. Counted, never changed. */
  readonly tools?: unknown;
  readonly model?: string | undefined;
  /** Overrides the engine's setting for this call. */
  readonly contextWindow?: number | undefined;
  /** Overrides the engine's setting for this call. */
  readonly maxOutputTokens?: number | undefined;
  /** Needed for warm compaction. */
  readonly resend?: Resend<HostMessage> | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface CompactOptions<HostMessage = unknown> extends PrepareOptions<HostMessage> {
  /** A topic that the summary should favour. */
  readonly focus?: string | undefined;
}

export interface Fill {
  /** The size of the request that the view makes. */
  readonly tokens: number;
  /** `tokens` as a share of the compaction point or of the window, as `notices.basis` says. */
  readonly ratio: number;
  /** Whether `tokens` rests on a provider's count, or on estimates alone. */
  readonly measured: boolean;
}

export interface Notice {
  /** 2 is urgent. */
  readonly level: 1 | 2;
  readonly text: string;
  /** A few lines to paste into a new chat. */
  readonly opener: string;
}

export interface Warning {
  /** An open set. */
  readonly code: string;
  readonly message: string;
}

export interface Turn<HostMessage> {
  /** What to send to the model. */
  readonly messages: HostMessage[];
  readonly fill: Fill;
  readonly notice: Notice | undefined;
  readonly compaction: Compaction | undefined;
  readonly warnings: readonly Warning[];
}

export type Happening =
  | ({ readonly type: "compaction" } & Compaction)
  | ({ readonly type: "notice" } & Notice)
  | ({ readonly type: "warning" } & Warning);

/** What `onEvent` receives. Later releases add types. */
export type EngineEvent = { readonly sessionId: string; readonly owner: string | undefined } & Happening;

export interface Session {
  readonly id: string;
  /** Archives what is new in `messages`, and returns the view to send: compacted if it has to be. */
  prepare<HostMessage>(
    messages: readonly HostMessage[],
    options?: PrepareOptions<HostMessage>,
  ): Promise<Turn<HostMessage>>;
  /** Like `prepare`, but compacts now, whatever the fill. */
  compact<HostMessage>(
    messages: readonly HostMessage[],
    options?: CompactOptions<HostMessage>,
  ): Promise<Turn<HostMessage>>;
  /** Takes any provider's usage object for the request that sent the last view. */
  observe(usage: unknown): Promise<void>;
  /** Archives what is new in `messages`, and nothing else. Pass the history, as for `prepare`. */
  record(messages: readonly unknown[], options?: RecordOptions): Promise<void>;
  search(query: string, options?: SearchOptions): Promise<SearchHit[]>;
  /** The original of message `id`; undefined if there is none. */
  read(id: number): Promise<unknown>;
  /** Keeps the text of message `id` in the view through every later compaction. */
  pin(id: number): Promise<void>;
  unpin(id: number): Promise<void>;
  /** A few lines to paste into a new chat, so that it can carry on from this one. */
  opener(): Promise<string>;
  /** The exact wording that checkpoints hold, read from the head down, with whatever is wrong with their chain. */
  checkpoints(): Promise<CheckpointChain>;
  /** The session as lines of JSON, without line ends: its messages on every branch, and its pins. */
  export(): AsyncIterable<string>;
  /** Tools that let the model search and read the archive. */
  readonly tools: readonly Tool[];
}

export interface SessionListing {
  readonly id: string;
  readonly owner: string | undefined;
  readonly title: string | undefined;
  readonly platform: string | undefined;
  readonly parent: string | undefined;
  readonly messages: number;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}

export interface Engine {
  /** A handle on one conversation. Cheap: nothing is read or written until it is used. */
  session(id: string, options?: SessionOptions): Session;
  /** An owner's sessions, the most recently active first. The owner defaults to the engine's. */
  list(filter?: { readonly owner?: string | undefined }): Promise<SessionListing[]>;
  /** Deletes one session or, given only an owner, all of that owner's. The bytes leave the store. */
  delete(
    target: { readonly id: string; readonly owner?: string | undefined } | { readonly owner: string },
  ): Promise<void>;
  /** Gives archived messages and summaries the vectors that they lack. Needs an `embedder`; resumes if it was stopped. */
  embed(options?: EmbedOptions): Promise<EmbedProgress>;
  /** Waits for calls under way, then closes the store. */
  close(): Promise<void>;
}
