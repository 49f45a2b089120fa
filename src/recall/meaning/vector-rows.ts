import * as O from "fp-ts/Option";
import type { Row } from "../../../core/ports/store.js";
import { decodeBlock, type Space, type VectorBlock } from "../../../core/recall/meaning/vector-block.js";
import { isFields, parseJson } from "../../../core/transcript/json.js";
import type { Archive } from "../../archive/archive.js";

/** What is embedded, by the kind of its rows. */
export type Track = "message" | "summary";

export const TRACKS: readonly Track[] = ["message", "summary"];

/** How many of a session's messages and summaries lie behind. */
export type Position = Readonly<Record<Track, number>>;

export const START: Position = { message: 0, summary: 0 };

/** Where embedding goes on. Written together with the blocks that it counts. */
export interface Head extends Space, Position {
  /** Changes with the model, and when a session is deleted and made again, so that every process' cache notices. */
  readonly generation: string;
}

const HEAD = "vector-head";

export const headRow = (head: Head): Row => ({ kind: HEAD, id: 1, body: JSON.stringify(head) });

export const blockKind = (track: Track): string => `${track}-vectors`;

export async function readHead(archive: Archive, sessionId: string): Promise<Head | undefined> {
  const [row] = await archive.rows(sessionId, HEAD, 1, 1);
  const head: unknown = row && parseJson(row.body);
  return isHead(head) ? head : undefined;
}

const isHead = (head: unknown): head is Head =>
  isFields(head) && typeof head.generation === "string" && TRACKS.every((track) => Number.isInteger(head[track]));

/** The blocks from `first` to `last` that exist and can be read, by their ids. */
export async function readBlocks(
  archive: Archive,
  sessionId: string,
  track: Track,
  first: number,
  last = first,
): Promise<Map<number, VectorBlock>> {
  const blocks = new Map<number, VectorBlock>();
  for (const { id, body } of await archive.rows(sessionId, blockKind(track), first, last)) {
    const block = decodeBlock(body);
    if (O.isSome(block)) blocks.set(id, block.value);
  }
  return blocks;
}
