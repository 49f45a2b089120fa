import assert from "node:assert/strict";
import { createEngine } from "../../../dist/index.js";
import { step } from "./step.mjs";

const LENGTH = 30_000;
const say = (content, index) => ({ role: index % 2 ? "assistant" : "user", content });
const history = (textAt) => Array.from({ length: LENGTH }, (_, index) => say(textAt(index), index));

const engine = await createEngine({ contextWindow: 10_000_000 });

/** Passes one history after the other, and checks how many messages of each were new. */
async function expectNew(name, ...inputs) {
  const session = engine.session(name);
  let stored = 0;
  for (const [index, [messages, added]] of inputs.entries()) {
    await step(`${name} ${index + 1}`, 30, () => session.prepare(messages));
    stored += added;
    assert.notEqual(await session.read(stored), undefined);
    assert.equal(await session.read(stored + 1), undefined);
  }
}

const distinct = history((index) => `m${index}`);
const edited = history((index) => (index % 10 === 5 ? `e${index}` : `m${index}`));
await expectNew("many edits", [distinct, LENGTH], [edited, LENGTH / 10], [distinct, 0], [edited.slice(-LENGTH / 2), 0]);

const same = history(() => "yes");
const oneDiffers = history((index) => (index === LENGTH / 2 ? "no" : "yes")).slice(0, -2);
await expectNew("identical messages", [same, LENGTH], [oneDiffers, 1], [oneDiffers, 0]);

const systems = Array.from({ length: LENGTH / 2 }, (_, index) => ({ role: "system", content: `s${index}` }));
await expectNew("system messages", [systems, LENGTH / 2], [systems.toReversed(), 0]);

await engine.close();
console.log("done");
