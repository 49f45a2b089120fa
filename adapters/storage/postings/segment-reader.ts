/** A cursor over blocks that `SegmentWriter` packed. It starts at their first term. */
export class SegmentReader {
  /** The current term's hash; infinite after the last. */
  hash = 0;
  source = 0;
  id = 0;
  payload = 0;
  private bytes: Uint8Array = new Uint8Array();
  private block = 0;
  private at = 0;

  constructor(private readonly blocks: readonly Uint8Array[]) {
    this.startTerm();
  }

  /** Moves to the current term's next posting. If there is none, moves to the next term and returns false. */
  nextPosting(): boolean {
    const step = this.varint() - 1;
    if (step < 0) {
      this.startTerm();
      return false;
    }
    const distance = Math.floor(step / 4);
    this.id += step & 2 ? -distance : distance;
    if (step & 1) this.source = this.varint();
    this.payload = this.varint();
    return true;
  }

  /** Moves forward to a term, and tells whether it is there. */
  seek(hash: number): boolean {
    while (this.hash < hash) this.nextPosting();
    return this.hash === hash;
  }

  private startTerm(): void {
    if (this.at >= this.bytes.length) {
      const next = this.blocks[this.block++];
      if (!next) {
        this.hash = Number.POSITIVE_INFINITY;
        return;
      }
      this.bytes = next;
      this.at = 0;
    }
    this.hash = this.threeBytes() * 2 ** 24 + this.threeBytes();
    this.source = 0;
    this.id = 0;
  }

  private threeBytes(): number {
    return (this.byte() << 16) | (this.byte() << 8) | this.byte();
  }

  private varint(): number {
    let byte = this.byte();
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.byte();
      value += (byte & 127) * scale;
    }
    return value;
  }

  private byte(): number {
    return this.bytes[this.at++] ?? 0;
  }
}
