/** An immutable piece of one owner's index. */
export interface Segment {
  readonly bytes: Uint8Array;
  /** Where `bytes` may be cut into blocks of whole terms. */
  readonly ends: readonly (readonly [lastHash: number, end: number])[];
  readonly postings: number;
  /** The length of its longest list. */
  readonly longest: number;
  readonly firstSource: number;
  readonly lastSource: number;
}

/** A block ends with the term that takes it past this size, so a look-up reads little besides its own term. */
const blockBytes = 2048;
/** Room for a hash, a posting and the end of its list. */
const stepBytes = 40;

/**
 * Packs terms, which must come in order of hash. A term is its hash in six bytes, its postings, and a zero.
 * A posting is up to three varints: a step, the source if it differs from the one before, and the payload.
 * The step is 1 + 4 * |id - the id before| + 2 if that difference is negative + 1 if a source follows.
 */
export class SegmentWriter {
  private readonly ends: [lastHash: number, end: number][] = [];
  private bytes = new Uint8Array(4096);
  private length = 0;
  private blockStart = 0;
  private lastHash = 0;
  private hash = 0;
  private source = 0;
  private id = 0;
  private listed = 0;
  private postings = 0;
  private longest = 0;
  private firstSource = Number.MAX_SAFE_INTEGER;
  private lastSource = 0;

  /** A term that gets no posting is left out. */
  startTerm(hash: number): void {
    this.endTerm();
    this.endBlock(blockBytes);
    this.hash = hash;
    this.source = 0;
    this.id = 0;
  }

  add(source: number, id: number, payload: number): void {
    if (this.length + stepBytes > this.bytes.length) this.grow();
    if (this.listed === 0) this.writeHash();
    const distance = id - this.id;
    this.varint(1 + 4 * Math.abs(distance) + (distance < 0 ? 2 : 0) + (source === this.source ? 0 : 1));
    if (source !== this.source) this.startSource(source);
    this.varint(payload);
    this.id = id;
    this.listed++;
  }

  finish(): Segment {
    this.endTerm();
    this.endBlock(1);
    const { ends, postings, longest, firstSource, lastSource } = this;
    return { bytes: this.bytes.slice(0, this.length), ends, postings, longest, firstSource, lastSource };
  }

  private writeHash(): void {
    this.threeBytes(Math.floor(this.hash / 2 ** 24));
    this.threeBytes(this.hash >>> 0);
  }

  private endTerm(): void {
    if (this.listed === 0) return;
    this.bytes[this.length++] = 0;
    this.postings += this.listed;
    this.longest = Math.max(this.longest, this.listed);
    this.listed = 0;
    this.lastHash = this.hash;
  }

  private endBlock(fullAt: number): void {
    if (this.length - this.blockStart < fullAt) return;
    this.ends.push([this.lastHash, this.length]);
    this.blockStart = this.length;
  }

  private startSource(source: number): void {
    this.varint(source);
    this.source = source;
    this.firstSource = Math.min(this.firstSource, source);
    this.lastSource = Math.max(this.lastSource, source);
  }

  private threeBytes(value: number): void {
    this.bytes[this.length++] = value >> 16;
    this.bytes[this.length++] = value >> 8;
    this.bytes[this.length++] = value;
  }

  private varint(value: number): void {
    let rest = value;
    for (; rest > 127; rest = rest > 0x7fffffff ? Math.floor(rest / 128) : rest >> 7) {
      this.bytes[this.length++] = rest | 128;
    }
    this.bytes[this.length++] = rest;
  }

  private grow(): void {
    const larger = new Uint8Array(this.bytes.length * 2);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}
