import { createHash } from "node:crypto";

// SQLite has no checksums, so a snapshot carries one in the header fields that any SQLite rewrites when it changes a
// file. The file stays ordinary, and one that another program has vacuumed or backed up is unsealed, not damaged.
const changeCounter = 24;
const versionValidFor = 92;
const lastWriter = 96;
export const headerBytes = 100;
/** In place of the version of the SQLite that last wrote the file. */
const sealed = 1;

/** What tells a snapshot from every other. */
export function digestOf(image: Buffer): string {
  return createHash("sha256")
    .update(image.subarray(0, changeCounter))
    .update(image.subarray(changeCounter + 4, versionValidFor))
    .update(image.subarray(headerBytes))
    .digest("hex");
}

export function seal(image: Buffer, digest: string): void {
  image.write(digest, changeCounter, 4, "hex");
  image.write(digest, versionValidFor, 4, "hex");
  image.writeUInt32BE(sealed, lastWriter);
}

export function sealOf(image: Buffer, digest: string): "intact" | "broken" | "none" {
  if (image.length < headerBytes || image.readUInt32BE(lastWriter) !== sealed) return "none";
  return digest.startsWith(image.toString("hex", changeCounter, changeCounter + 4)) ? "intact" : "broken";
}
