import type { Candidate } from "../../../core/recall/scoreboard.js";
import type { Archive } from "../../archive/archive.js";
import type { Archived } from "../archived.js";
import type { SearchFilter } from "../search-filter.js";
import type { Found } from "../search-text.js";
import type { Meaning } from "./meaning.js";

export interface VectorSearch extends SearchFilter {
  /** Redacted already. */
  readonly query: string;
  readonly limit: number;
  /** What a session's similarities are multiplied by. */
  favour(sessionId: string): number;
  /** A last test, on the text. */
  accepts(item: Archived): boolean;
}

export interface VectorResult {
  readonly found: readonly Found[];
  /** The messages in the sessions searched, and those of them that have vectors from this model. */
  readonly total: number;
  readonly embedded: number;
  isEmbedded(item: Pick<Candidate, "sessionId" | "id">): boolean;
}

/** Goes through `meaning`, so that an engine with no embedder does not load the search. */
export const searchVectors = (meaning: Meaning, archive: Archive, search: VectorSearch): Promise<VectorResult> =>
  meaning.search(archive, search);
