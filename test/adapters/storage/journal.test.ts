import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeLines, encodeLine, journalStart } from "../../../adapters/storage/file/journal-lines.js";

const records = fc.array(fc.json({ maxDepth: 1, stringUnit: "binary" }), { minLength: 1, maxLength: 6 });
const runs = { numRuns: 500 };

function linesOf(texts) {
  let at = journalStart;
  return texts.map((text) => {
    const { bytes, end } = encodeLine(at, [text]);
    at = end;
    return bytes;
  });
}

function decode(bytes, from = journalStart) {
  const { records, end, isDamaged } = decodeLines(from, bytes);
  return { texts: records.map(String), end, isDamaged };
}

test("a journal cut anywhere gives its whole lines, and reading can go on from there", () => {
  fc.assert(
    fc.property(records, fc.nat(), (texts, place) => {
      const bytes = Buffer.concat(linesOf(texts));
      const cut = bytes.subarray(0, place % (bytes.length + 1));
      const whole = cut.filter((byte) => byte === 0x0a).length;
      const head = decode(cut);
      expect(head).toMatchObject({ texts: texts.slice(0, whole), isDamaged: false });
      expect(decode(bytes.subarray(head.end.offset), head.end).texts).toEqual(texts.slice(whole));
    }),
    runs,
  );
});

test("zeros after the last line, as a power cut leaves them, are no damage", () => {
  const bytes = Buffer.concat([...linesOf(["1", "2"]), Buffer.alloc(4096)]);
  expect(decode(bytes)).toMatchObject({ texts: ["1", "2"], isDamaged: false });
});

test("any changed byte is damage, in the last line too", () => {
  fc.assert(
    fc.property(records, fc.nat(), fc.integer({ min: 1, max: 255 }), (texts, fromEnd, flip) => {
      const bytes = Buffer.concat(linesOf(texts));
      bytes[bytes.length - 1 - (fromEnd % bytes.length)] ^= flip;
      const found = decode(bytes);
      expect(found.isDamaged).toBe(true);
      expect(found.texts).toEqual(texts.slice(0, found.texts.length));
    }),
    runs,
  );
});

test("a line that is missing, repeated or moved is damage", () => {
  fc.assert(
    fc.property(records, fc.array(fc.nat(), { maxLength: 6 }), (texts, picks) => {
      const lines = linesOf(texts);
      const order = picks.map((pick) => pick % lines.length);
      expect(decode(Buffer.concat(order.map((at) => lines[at]))).isDamaged).toBe(order.some((line, at) => line !== at));
    }),
    runs,
  );
});

test("noise spliced in anywhere never yields a record that was not written", () => {
  fc.assert(
    fc.property(records, fc.nat(), fc.nat(40), fc.uint8Array(), (texts, place, lost, noise) => {
      const bytes = Buffer.concat(linesOf(texts));
      const at = place % bytes.length;
      const found = decode(Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + lost)]));
      expect(found.texts).toEqual(texts.slice(0, found.texts.length));
      if (at + lost < bytes.length) expect(found.isDamaged || found.texts.length === texts.length).toBe(true);
    }),
    runs,
  );
});
