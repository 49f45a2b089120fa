import assert from "node:assert/strict";
import * as tidemark from "tidemark";
import { converse } from "../app/conversation.js";

/** The conversation in Node, in memory. */
export const expected = await converse(tidemark);

export function assertSameBytes(actual) {
  if (actual === expected) return;
  const [got, wanted] = [String(actual).split("\n"), expected.split("\n")];
  const at = wanted.findIndex((line, index) => line !== got[index]);
  assert.fail(`Line ${at + 1} differs from Node's.\nexpected: ${wanted[at]}\n     got: ${got[at]}`);
}
