import { expect, test } from "vitest";
import { reconcile } from "../../../core/transcript/reconcile.js";

const LENGTH = 10_000;
const prints = (printAt) => Array.from({ length: LENGTH }, (_, index) => printAt(index));
const distinct = prints((index) => `m${index}`);

test.each([
  ["every tenth message edited", distinct, prints((index) => (index % 10 === 5 ? "edit" : `m${index}`)), LENGTH / 10],
  ["an unrelated history", distinct, prints((index) => `other${index}`), LENGTH],
  [
    "identical messages with one that differs",
    prints(() => "yes"),
    prints(() => "yes")
      .with(LENGTH / 2, "no")
      .slice(0, -1),
    1,
  ],
])("looks at each message a few times: %s", (_name, stored, input, added) => {
  let looks = 0;
  const printOf = (id) => {
    looks++;
    return stored[id - 1];
  };
  const known = {
    count: LENGTH,
    path: [[1, LENGTH]],
    lastLength: LENGTH,
    matches: (id, print) => printOf(id) === print,
    printsOf: (id) => [printOf(id)],
    isDistinctive: () => false,
    isToolTraffic: () => false,
    childrenOf: (id) => (id < LENGTH ? [id + 1] : []),
    standsFor: () => undefined,
  };
  expect(reconcile(known, input).ids.filter((id) => id > LENGTH)).toHaveLength(added);
  expect(looks).toBeLessThan(10 * LENGTH);
});
