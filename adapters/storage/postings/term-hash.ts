/**
 * The 48 bits that stand for a term in the index. Part of the stored format. It runs for every word that is archived,
 * which rules out a cryptographic hash; a collision could only add a stray hit among one owner's own messages.
 */
export function termHash(term: string): number {
  let high = 0x243f6a88;
  let low = 0x13198a2e;
  for (let at = 0; at < term.length; at++) {
    const unit = term.charCodeAt(at);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x85ebca77);
    low ^= low >>> 13;
  }
  return (Math.imul(high ^ low, 0xc2b2ae3d) >>> 8) * 2 ** 24 + (Math.imul(low, 0x27d4eb2f) >>> 8);
}
