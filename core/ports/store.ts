/** A session's identity. `owner` is empty for a session without one. */
export interface SessionKey {
  readonly owner: string;
  readonly id: string;
}

/** What a list of sessions shows. Times are Unix milliseconds. */
export interface SessionInfo extends SessionKey {
  /** The number of appends so far. */
  readonly revision: number;
  readonly messages: number;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly title?: string | undefined;
  readonly platform?: string | undefined;
  readonly parent?: string | undefined;
}

/**
 * One stored value, unique by session, kind and id. Kinds are plain words. Bodies are JSON as `JSON.stringify`
 * writes it, which stores keep byte for byte and never look into. The engine's kinds are `log`, `message`, `summary` and `compaction`;
 * features add their own.
 */
export interface Row {
  readonly kind: string;
  readonly id: number;
  readonly body: string;
}

/** A message (positive id) or summary (negative id) as the search index sees it. */
export interface IndexEntry {
  readonly id: number;
  /** Distinct, well-formed, at most 64 characters each, and free of white space and control characters. */
  readonly terms: readonly string[];
  /** One integer from 0 to 2^24 - 1 for each term. Core packs what ranking needs into it. */
  readonly payloads: readonly number[];
}

/** One term's occurrences in one session, as parallel arrays in any order. */
export interface Postings {
  readonly sessionId: string;
  readonly ids: readonly number[];
  readonly payloads: readonly number[];
}

export interface Append {
  /** The session after this append: its revision must be one more than the stored one (0 if there is none). */
  readonly info: SessionInfo;
  readonly rows: readonly Row[];
  readonly index: readonly IndexEntry[];
}

/** An open store. Each write is atomic, and durable once it resolves. */
export interface Connection {
  /** Resolves to false, and writes nothing, if the revision does not follow the stored one. */
  append(change: Append): Promise<boolean>;
  /** Writes or replaces rows with no revision check: for derived data. Does not make a session appear in `list`. */
  put(key: SessionKey, rows: readonly Row[]): Promise<void>;
  /** The rows of one kind with ids from `first` to `last`, ascending. */
  read(key: SessionKey, kind: string, first: number, last: number): Promise<Row[]>;
  /** The sessions that match every field given, in any order. */
  list(filter: Partial<SessionKey>): Promise<SessionInfo[]>;
  /** Deletes the matching sessions with all their rows and postings, and leaves none of their bytes behind. */
  remove(filter: OwnerScope): Promise<void>;
  /** For each term, its postings within the scope. One session may appear in several. */
  postings(scope: OwnerScope, terms: readonly string[]): Promise<Postings[][]>;
  /** Replaces a session's whole index. */
  reindex(key: SessionKey, index: readonly IndexEntry[]): Promise<void>;
  /** Damage that the store finds in itself, a sentence each. */
  check(): Promise<string[]>;
  close(): Promise<void>;
}

/** All sessions of an owner, or one of them. */
export interface OwnerScope {
  readonly owner: string;
  readonly id?: string | undefined;
}

/** Where an engine keeps its archive. The engine opens it when it is created, and closes it with itself. Its members are internal. */
export interface Store {
  open(): Promise<Connection>;
}
