import type { Postings } from "../../../core/ports/store.js";
import { mergeSegments } from "../postings/merge-segments.js";
import { SegmentReader } from "../postings/segment-reader.js";
import type { Segment } from "../postings/segment-writer.js";
import { termHash } from "../postings/term-hash.js";
import type { Driver } from "./driver.js";

/** This many segments of one tier are merged into one. */
const fanout = 8;
/** Segments of this tier are left as they are, which bounds the work in any one turn. */
const lastTier = 6;
/** Lists count this much more than postings towards a tier, so that none outgrows a 2 MB value. */
const listWeight = 32;

const tierOf = ({ postings, longest }: Segment): number =>
  Math.min(lastTier, Math.floor((31 - Math.clz32(Math.max(postings, longest * listWeight))) / Math.log2(fanout)));

/**
 * One owner's search index. Each append adds a small segment, and segments of like size are merged, so a write costs
 * the same in a store of any size and a look-up reads one block from each of a few dozen segments.
 *
 * A posting names its session by a source number. Postings whose source no session has any longer are passed over,
 * and dropped when their segment is next rewritten.
 */
export class OwnerIndex {
  constructor(
    private readonly driver: Driver,
    /** As stored. */
    private readonly owner: string,
  ) {}

  add(segments: readonly Segment[]): void {
    for (const segment of segments) {
      let tier = this.insert(segment);
      while (tier < lastTier) {
        const peers = this.segments("tier = ?", tier);
        if (peers.length < fanout) break;
        tier = this.rewrite(peers.slice(0, fanout));
      }
    }
  }

  /** Notes that a source is gone, without the cost of rewriting the segments that it shares. */
  retire(source: number): void {
    for (const segment of this.segments("first_source = ? AND last_source = first_source", source)) this.drop(segment);
    this.driver.query(
      "UPDATE tidemark_segments SET stale = 1 WHERE owner = ? AND ? BETWEEN first_source AND last_source",
      this.owner,
      source,
    );
  }

  /** Erases the postings of every retired source. */
  purge(): void {
    for (const segment of this.segments("stale = ?", 1)) this.rewrite([segment]);
  }

  clear(): void {
    for (const segment of this.segments("tier >= ?", 0)) this.drop(segment);
  }

  /** For each term, its postings in these sessions, which are given by source. */
  find(sessionIds: ReadonlyMap<number, string>, terms: readonly string[]): Postings[][] {
    const [only = 0] = sessionIds.keys();
    const segments =
      sessionIds.size > 1
        ? this.segments("tier >= ?", 0)
        : this.segments("? BETWEEN first_source AND last_source", only);
    return terms.map((term) => this.findTerm(segments, sessionIds, termHash(term)));
  }

  /** Whether a segment decodes to what was written: terms in order, and as many postings. */
  isSound(segment: number, postings: number): boolean {
    const reader = this.read(segment);
    let found = 0;
    for (let previous = -1; reader.hash !== Number.POSITIVE_INFINITY; ) {
      if (reader.hash <= previous) return false;
      previous = reader.hash;
      while (reader.nextPosting()) found++;
    }
    return found === postings;
  }

  private findTerm(segments: readonly number[], sessionIds: ReadonlyMap<number, string>, hash: number): Postings[] {
    const found = new Map<number, { sessionId: string; ids: number[]; payloads: number[] }>();
    const listOf = (source: number) => {
      const sessionId = sessionIds.get(source);
      if (sessionId !== undefined && !found.has(source)) found.set(source, { sessionId, ids: [], payloads: [] });
      return found.get(source);
    };
    for (const segment of segments) {
      const block = this.driver.query<[Uint8Array]>(
        "SELECT bytes FROM tidemark_blocks WHERE segment = ? AND last_hash >= ? ORDER BY last_hash LIMIT 1",
        segment,
        hash,
      );
      const reader = new SegmentReader(block[0] ?? []);
      if (!reader.seek(hash)) continue;
      let source = 0;
      let list: ReturnType<typeof listOf>;
      while (reader.nextPosting()) {
        if (reader.source !== source) {
          source = reader.source;
          list = found.get(source) ?? listOf(source);
        }
        list?.ids.push(reader.id);
        list?.payloads.push(reader.payload);
      }
    }
    return [...found.values()];
  }

  /** Replaces segments by their merger, and returns its tier. */
  private rewrite(segments: readonly number[]): number {
    const live = new Map<number, boolean>();
    const isLive = (source: number): boolean => {
      const sql = "SELECT 1 FROM tidemark_sessions WHERE owner = ? AND source = ?";
      const known = live.get(source);
      if (known !== undefined) return known;
      const found = this.driver.query(sql, this.owner, source).length > 0;
      live.set(source, found);
      return found;
    };
    const readers = segments.map((segment) => this.read(segment));
    for (const segment of segments) this.drop(segment);
    return this.insert(mergeSegments(readers, isLive));
  }

  /** Stores a segment, and returns its tier. An empty one is not stored, and has no peers to merge with. */
  private insert(segment: Segment): number {
    if (segment.postings === 0) return lastTier;
    const tier = tierOf(segment);
    const id = (this.driver.query<[number | null]>("SELECT max(segment) FROM tidemark_segments")[0]?.[0] ?? 0) + 1;
    this.driver.query(
      "INSERT INTO tidemark_segments VALUES (?, ?, ?, ?, ?, ?, 0)",
      id,
      this.owner,
      tier,
      segment.postings,
      segment.firstSource,
      segment.lastSource,
    );
    let start = 0;
    for (const [lastHash, end] of segment.ends) {
      this.driver.query(
        "INSERT INTO tidemark_blocks VALUES (?, ?, ?)",
        id,
        lastHash,
        segment.bytes.subarray(start, end),
      );
      start = end;
    }
    return tier;
  }

  private read(segment: number): SegmentReader {
    const sql = "SELECT bytes FROM tidemark_blocks WHERE segment = ? ORDER BY last_hash";
    return new SegmentReader(this.driver.query<[Uint8Array]>(sql, segment).flat());
  }

  private drop(segment: number): void {
    this.driver.query("DELETE FROM tidemark_blocks WHERE segment = ?", segment);
    this.driver.query("DELETE FROM tidemark_segments WHERE segment = ?", segment);
  }

  private segments(condition: string, value: number): number[] {
    const sql = `SELECT segment FROM tidemark_segments WHERE owner = ? AND ${condition} ORDER BY segment`;
    return this.driver.query<[number]>(sql, this.owner, value).flat();
  }
}
