import { LRUCache } from "lru-cache";
import { BLOCK_ITEMS, blockOf, isInSpace, type VectorBlock } from "../../../core/recall/meaning/vector-block.js";
import type { Archive } from "../../archive/archive.js";
import { type Head, readBlocks, type Track } from "./vector-rows.js";

/** What the objects around one vector take, roughly. */
const CHUNK_BYTES = 250;
const PAGE_BLOCKS = 64;

/** Decoded blocks. Only full ones are kept, because those never change within a generation. */
export class BlockCache {
  private readonly blocks: LRUCache<string, VectorBlock>;

  constructor(bytes: number) {
    this.blocks = new LRUCache({
      maxSize: bytes,
      sizeCalculation: ({ items, dimensions }) => CHUNK_BYTES + items.flat().length * (dimensions + CHUNK_BYTES),
    });
  }

  /** Visits every block of a track that is from its head's model, with the id of its first item, in any order. */
  async each(
    { archive, sessionId, head }: { readonly archive: Archive; readonly sessionId: string; readonly head: Head },
    track: Track,
    visit: (block: VectorBlock, firstId: number) => void,
  ): Promise<void> {
    const prefix = JSON.stringify([archive.key.owner, sessionId, head.generation, track]);
    const offer = (block: VectorBlock, id: number) => visit(block, (id - 1) * BLOCK_ITEMS + 1);
    // What is cached comes first: reading in order would push out each block of a large session before its turn.
    const pages: [first: number, last: number][] = [];
    for (let id = 1; id <= blockOf(head[track]); id++) {
      const [cached, page] = [this.blocks.get(prefix + id), pages.at(-1)];
      if (cached) offer(cached, id);
      else if (page?.[1] === id - 1 && id - page[0] < PAGE_BLOCKS) page[1] = id;
      else pages.push([id, id]);
    }
    for (const [first, last] of pages) {
      for (const [id, block] of await readBlocks(archive, sessionId, track, first, last)) {
        if (!isInSpace(block, head.model, head.dimensions)) continue;
        if (block.items.length === BLOCK_ITEMS) this.blocks.set(prefix + id, block);
        offer(block, id);
      }
    }
  }

  clear(): void {
    this.blocks.clear();
  }
}
