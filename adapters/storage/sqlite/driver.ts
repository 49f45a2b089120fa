export type SqlValue = string | number | Uint8Array | null;

/**
 * All that the store needs from a SQLite. The store sends a fixed set of single statements, so a driver may keep them
 * prepared. They use no pragma, extension or custom function, a handful of variables, and values below 2 MB.
 */
export interface Driver {
  /** Runs one statement and returns its rows. */
  query<Columns extends SqlValue[]>(sql: string, ...values: SqlValue[]): Columns[];
  /** Commits what `work` did, or rolls it back if it throws. Never nested. */
  transaction<Result>(work: () => Result): Result;
  /** What SQLite finds wrong with its own pages, where it can be asked. */
  check?(): string[];
}

/** Names are stored as JSON strings, because drivers mangle lone surrogates and drop a leading BOM. */
export const quote = (name: string): string => JSON.stringify(name);
