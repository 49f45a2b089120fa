// The write-ahead log's layout is in section 4 of https://www.sqlite.org/fileformat2.html.

export const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
/** With its lowest bit set, checksums read the data as big-endian. */
const MAGIC = 0x377f0682;

type Checksum = readonly [number, number];

/** The database as SQLite would see it: with the pages of every transaction that its log holds in full. */
export function applyWal(database: Uint8Array, wal: Uint8Array): Uint8Array {
  const log = new DataView(wal.buffer, wal.byteOffset, wal.byteLength);
  if (wal.length < WAL_HEADER_BYTES || (log.getUint32(0) & ~1) !== MAGIC) return database;
  const isLittleEndian = log.getUint32(0) === MAGIC;
  const pageSize = log.getUint32(8);
  const frameSize = FRAME_HEADER_BYTES + pageSize;

  const extend = ([first, second]: Checksum, start: number, end: number): Checksum => {
    for (let at = start; at + 8 <= end; at += 8) {
      first = (first + log.getUint32(at, isLittleEndian) + second) >>> 0;
      second = (second + log.getUint32(at + 4, isLittleEndian) + first) >>> 0;
    }
    return [first, second];
  };
  const isAt = (at: number, [first, second]: Checksum) =>
    log.getUint32(at) === first && log.getUint32(at + 4) === second;

  let checksum = extend([0, 0], 0, 24);
  if (!isAt(24, checksum)) return database;
  let committed = { end: 0, pages: 0 };
  for (let frame = WAL_HEADER_BYTES; frame + frameSize <= wal.length; frame += frameSize) {
    checksum = extend(extend(checksum, frame, frame + 8), frame + FRAME_HEADER_BYTES, frame + frameSize);
    // Frames with another salt are left over from before the log was last restarted.
    if (log.getBigUint64(frame + 8) !== log.getBigUint64(16) || !isAt(frame + 16, checksum)) break;
    const pages = log.getUint32(frame + 4);
    if (pages > 0) committed = { end: frame + frameSize, pages };
  }
  if (committed.pages === 0) return database;

  const merged = new Uint8Array(committed.pages * pageSize);
  merged.set(database.subarray(0, merged.length));
  for (let frame = WAL_HEADER_BYTES; frame < committed.end; frame += frameSize) {
    const page = log.getUint32(frame);
    if (page < 1 || page > committed.pages) continue;
    merged.set(wal.subarray(frame + FRAME_HEADER_BYTES, frame + frameSize), (page - 1) * pageSize);
  }
  return merged;
}
