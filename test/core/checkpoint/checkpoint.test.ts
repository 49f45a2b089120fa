import fc from "fast-check";
import { expect, test } from "vitest";
import { headTitle } from "../../../core/checkpoint/blocks.js";
import { familyOf } from "../../../core/checkpoint/family.js";
import { splitParts } from "../../../core/checkpoint/split-parts.js";
import { readWording, wordingOf } from "../../../core/checkpoint/wording.js";

const said = (role, text, id = 1) => ({ id, role, parts: [{ type: "text", text }] });

test("parts add up to the text, keep both bounds and split no character", () => {
  const runs = fc.array(fc.tuple(fc.constantFrom("a", "é", "語", "😀", "\n"), fc.nat(1_500)), { maxLength: 8 });
  const size = fc.record({
    partChars: fc.integer({ min: 1_000, max: 3_000 }),
    maxBytes: fc.integer({ min: 1_000, max: 6_000 }),
  });
  fc.assert(
    fc.property(runs, size, (given, { partChars, maxBytes }) => {
      const text = given.map(([character, count]) => character.repeat(count)).join("");
      const parts = splitParts(text, { partChars, maxBytes });
      const isSound = (part) =>
        part !== "" && part.isWellFormed() && part.length <= partChars && Buffer.byteLength(part) <= maxBytes;
      expect(parts.join("")).toBe(text);
      expect(parts.every(isSound)).toBe(true);
    }),
  );
});

test.each([
  [0, 1_000],
  [36_000, 36_000],
  [1e9, 40_000],
])("a partChars of %i makes parts of %i", (partChars, length) => {
  expect(splitParts("x".repeat(50_000), { partChars })[0]).toHaveLength(length);
});

test("wording reads back exactly, also where it imitates a heading", () => {
  const pieces = fc.constantFrom("[#9 user, 2 characters]\n", "\n\n", "\r\n", " ", "hi", "😀");
  const message = fc.tuple(fc.constantFrom("user", "assistant"), fc.string({ unit: pieces, minLength: 1 }));
  fc.assert(
    fc.property(fc.array(message), (given) => {
      const wording = wordingOf(given.map(([role, text], index) => said(role, text, index + 1)));
      expect(readWording(wording)).toEqual(given.map(([role, text], index) => ({ id: index + 1, role, text })));
    }),
  );
});

test.each([
  ["<system-reminder>be brief</system-reminder>\nShip it", ["Ship it"]],
  ["[CONTEXT COMPACTION] Earlier turns were compacted.", []],
  ["[Summary of messages #1–#9.]\nold\n[End of summary]\n\nShip it", ["Ship it"]],
  ["half \ud83d and \0", ["half \uFFFD and \uFFFD"]],
])("the wording of %j", (text, expected) => {
  expect(readWording(wordingOf([said("user", text)])).map((message) => message.text)).toEqual(expected);
});

test("titles are plain and stable, and differ wherever the keys do", () => {
  const long = "x".repeat(900);
  const keys = [
    ["", "a/b"],
    ["", "a?b"],
    ["", "a_b"],
    ["", "\ud800"],
    ["", "\ud801"],
    ["", `${long}1`],
    ["", `${long}2`],
    ["a", "b c"],
    ["a b", "c"],
    ["b", "b c"],
  ];
  const titles = keys.map(([owner, id]) => headTitle({ owner, id }));
  expect(new Set(titles).size).toBe(keys.length);
  for (const title of titles) expect(title).toMatch(/^[\w .-]{1,120}$/);
  expect(headTitle({ owner: "ada", id: "chat-42" })).toBe("Checkpoint head chat-42 a2b8855341e03c67ea2aabf1");
});

test("a parent that is not stored is the root", () => {
  const sessions = [{ id: "b", parent: "gone" }, { id: "c", parent: "b" }, { id: "other" }];
  expect(familyOf("c", sessions)).toEqual({ root: "gone", members: ["b", "c", "gone"] });
});

test("all members of a family agree on it, cycles included", () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(8), { nil: undefined }), { minLength: 1, maxLength: 7 }), (parents) => {
      const sessions = parents.map((parent, id) => ({ id: `${id}`, parent: parent?.toString() }));
      const family = familyOf("0", sessions);
      expect(family.members).toContain("0");
      for (const member of family.members) expect(familyOf(member, sessions)).toEqual(family);
    }),
  );
});
