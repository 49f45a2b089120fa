// node hard-texts.mjs <characters> [name of one text]
import assert from "node:assert/strict";
import { brief, createEngine } from "../../../dist/index.js";
import { step } from "./step.mjs";
import { ALL_IN_ONE, TEXTS } from "./texts.mjs";

const [chars, only] = process.argv.slice(2);
const texts = only ? { [only]: TEXTS[only] ?? ALL_IN_ONE } : TEXTS;
const redact = ["api_key", "bearer_token", "password_assignment", "private_key"];
const cap = 5 + Number(chars) / 250_000;
const MOST_REPLY_CHARS = 200_000;

/** The text as a request, a reply, a command and a tool's output, or just as the output if it is very long. */
function conversation(text) {
  const said = text.length > 5_000_000 ? "Go on." : text;
  const call = { id: "c1", type: "function", function: { name: "bash", arguments: JSON.stringify({ command: said }) } };
  return [
    { role: "user", content: said },
    { role: "assistant", content: said, tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content: `${text} marmalade` },
    { role: "assistant", content: "That was long." },
    { role: "user", content: "Carry on." },
  ];
}

for (const [name, make] of Object.entries(texts)) {
  const engine = await createEngine({ contextWindow: 16_000, redact, tools: "all" });
  const session = engine.session("hard");
  const text = make(Number(chars));
  const messages = conversation(text);
  const query = text.slice(0, 9_000).toWellFormed();

  const { fill } = await step(`${name} prepare`, cap, () => session.prepare(messages.slice(0, 3)));
  assert(fill.tokens <= 16_000);
  const turn = await step(`${name} compact`, cap, () => session.compact(messages));
  assert(turn.messages.at(-1).content.endsWith("Carry on."));
  assert((await step(`${name} brief`, cap, () => brief(messages))).length < MOST_REPLY_CHARS);
  const hits = await step(`${name} search`, cap, () => session.search(`long ${query}`));
  assert(hits.some(({ id }) => id === 4));

  for (const [tool, args] of [
    ["lcm_grep", { query: "marmalade", mode: "phrase" }],
    ["lcm_grep", { query: "(a+)+b|marmalade$", mode: "regex", role: "tool" }],
    ["lcm_expand", { store_id: 3, content_offset: 5 }],
    ["lcm_load_session", { session_id: "hard" }],
  ]) {
    const { execute } = session.tools.find((each) => each.name === tool);
    const reply = await step(`${name} ${tool} ${args.mode ?? ""}`, cap, () => execute(args));
    assert.equal(JSON.parse(reply).error, undefined);
    assert(reply.length < MOST_REPLY_CHARS);
  }
  await engine.close();
}
console.log("done");
