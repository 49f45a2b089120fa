import { createHash } from "node:crypto";
import { sumOf } from "../../../core/sum-of.js";

/**
 * A journal is lines of `<checksum> <record>`. Each checksum covers the one before it too, so a line that is missing,
 * repeated or out of place shows like any other damage.
 */
export interface JournalPosition {
  readonly offset: number;
  readonly checksum: string;
}

export interface JournalLines {
  readonly records: readonly Buffer[];
  /** Just after the last sound line. */
  readonly end: JournalPosition;
  /** Whether a whole line is wrong there. An unfinished last line is no damage: it was never acknowledged. */
  readonly isDamaged: boolean;
}

export const journalStart: JournalPosition = { offset: 0, checksum: "" };

const checksumChars = 16;
const prefixBytes = checksumChars + 1;
const newline = 0x0a;

const checksumOf = (previous: string, record: Uint8Array): string =>
  createHash("sha256").update(previous).update(record).digest("hex").slice(0, checksumChars);

/** The line for a record that is given in pieces. */
export function encodeLine(at: JournalPosition, record: readonly string[]): { bytes: Buffer; end: JournalPosition } {
  const bytes = Buffer.allocUnsafe(prefixBytes + sumOf(record, (piece) => Buffer.byteLength(piece)) + 1);
  let offset = prefixBytes;
  for (const piece of record) offset += bytes.write(piece, offset);
  const checksum = checksumOf(at.checksum, bytes.subarray(prefixBytes, -1));
  bytes.write(`${checksum} `);
  bytes[bytes.length - 1] = newline;
  return { bytes, end: { offset: at.offset + bytes.length, checksum } };
}

/** Reads `bytes`, which are a journal from `from` on. */
export function decodeLines(from: JournalPosition, bytes: Buffer): JournalLines {
  const records: Buffer[] = [];
  let end = from;
  for (let rest = bytes; rest.length > 0; ) {
    const length = rest.indexOf(newline);
    const line = rest.subarray(0, length);
    const checksum = checksumOf(end.checksum, line.subarray(prefixBytes));
    const isSound = line.toString("latin1", 0, prefixBytes) === `${checksum} `;
    // With no newline, `line` is all but the last byte. If that is sound, the line was finished and its newline is hit.
    if (length < 0) return { records, end, isDamaged: isSound };
    if (!isSound) return { records, end, isDamaged: true };
    records.push(line.subarray(prefixBytes));
    end = { offset: end.offset + length + 1, checksum };
    rest = rest.subarray(length + 1);
  }
  return { records, end, isDamaged: false };
}
