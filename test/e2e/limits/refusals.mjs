import assert from "node:assert/strict";
import { brief, createEngine } from "../../../dist/index.js";
import { step } from "./step.mjs";

const engine = await createEngine({ contextWindow: 16_000, redact: ["api_key"] });
const session = engine.session("refusals");
const hello = { role: "user", content: "Hello." };
const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, "core");
const circular = { ...hello };
circular.self = circular;

const MESSAGES = {
  "a long text": [{ role: "user", content: "a".repeat(64_000_001) }, /larger than 64000000/],
  "a long key": [{ ...hello, ["k".repeat(64_000_001)]: 1 }, /larger than 64000000/],
  "many bytes": [{ ...hello, data: new Uint8Array(64_000_001) }, /larger than 64000000/],
  "a large buffer": [{ ...hello, data: new ArrayBuffer(500_000_000) }, /larger than 64000000/],
  "a vast array with holes": [{ ...hello, data: new Array(2 ** 32 - 1) }, /larger than 64000000/],
  "one text shared 2^40 times": [
    { ...hello, data: nested(40, (inner) => [inner, inner, "a".repeat(1_000)]) },
    /larger/,
  ],
  "deep nesting": [{ ...hello, data: nested(200_000, (inner) => [inner]) }, /deeper than 128/],
  "a circle": [circular, /circular/],
};
const isRefusal = (cause) => (error) => {
  assert.equal(error.code, "LIMIT_EXCEEDED", error);
  assert(error.message.length < 500, "The refusal repeats the input.");
  assert.match(error.message, cause);
  return true;
};

for (const [name, [message, cause]] of Object.entries(MESSAGES)) {
  for (const method of ["prepare", "compact", "record"]) {
    await step(`${method} ${name}`, 3, () => assert.rejects(session[method]([hello, message]), isRefusal(cause)));
  }
}

const long = "q".repeat(20_000_000);
await assert.rejects(session.search(long), isRefusal(/limit of 10000/));
await assert.rejects(session.compact([hello], { focus: long }), /focus.*10000/);
assert.throws(() => brief([hello], { focus: long }), /focus.*10000/);
assert.throws(() => engine.session(long), /1000/);
const grep = session.tools.find(({ name }) => name === "lcm_grep");
assert.match(JSON.parse(await grep.execute({ query: long })).error, /10000/);
assert.match(JSON.parse(await grep.execute({ query: "((a{100}){100}){100}", mode: "regex" })).error, /RE2/);
assert(JSON.parse(await grep.execute("[".repeat(1_000_000))).error);

assert.equal(await session.read(1), undefined);
assert.deepEqual((await session.prepare([hello])).messages, [hello]);
await engine.close();
console.log("done");
