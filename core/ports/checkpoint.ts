/** Where a block is filed. */
export interface BlockAddress {
  /** At most 120 ASCII letters, digits, spaces and `_.-`. Only a head is ever put again with other content. */
  readonly title: string;
  /** The setting `checkpoint.category`. */
  readonly category: string;
}

export interface CheckpointBlock extends BlockAddress {
  readonly kind: "part" | "manifest" | "head";
  /** Plain text for a part, JSON for the others. Never empty. */
  readonly content: string;
  /** The setting `checkpoint.sensitivity`. */
  readonly sensitivity: string;
  readonly owner: string | undefined;
  /** The session that wrote the block or, for a head, the root session. */
  readonly sessionId: string;
}

/** Where checkpoints go. Writing needs only `put`; reading back needs `get` and `find` too. */
export interface CheckpointSink {
  /** Stores a block in place of any with the same title, and resolves to its id once it is durable. */
  put(block: CheckpointBlock, signal: AbortSignal): Promise<string>;
  /** The content of the block with this id, or undefined if there is none. */
  get?(id: string, signal: AbortSignal): Promise<string | undefined>;
  /** The id of the block with exactly this title, or undefined if there is none. */
  find?(address: BlockAddress, signal: AbortSignal): Promise<string | undefined>;
  /** The most UTF-8 bytes that a block's content may have. */
  readonly maxBytes?: number | undefined;
  /** Tells this destination from others. Under a new name, a session's prose is written again from its start. */
  readonly name?: string | undefined;
}

/** What one speaker wrote in message `id`, secrets redacted. */
export interface CheckpointMessage {
  readonly id: number;
  readonly role: "user" | "assistant";
  readonly text: string;
}

export interface Checkpoint {
  readonly sessionId: string;
  /** Block ids. A checkpoint has one manifest, unless it has more parts than one can list. */
  readonly manifests: readonly string[];
  readonly parts: readonly string[];
  /** Verified wording only: it ends before the first part that is missing or altered. */
  readonly messages: readonly CheckpointMessage[];
}

export interface ChainProblem {
  /** An open set. */
  readonly code: "BLOCK_MISSING" | "BLOCK_ALTERED" | "BLOCK_INVALID" | "HEAD_BEHIND" | (string & {});
  /** The block's id or, for a missing head, its title. */
  readonly block: string;
  readonly message: string;
}

/** The checkpoints of a root session and of all that continue it. */
export interface CheckpointChain {
  readonly rootId: string;
  /** The head's id, if there is one. */
  readonly head: string | undefined;
  /** Oldest first. */
  readonly checkpoints: readonly Checkpoint[];
  /** Empty if the chain verifies. */
  readonly problems: readonly ChainProblem[];
}
