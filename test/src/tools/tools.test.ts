import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, it } from "vitest";
import { toolNames } from "../../../core/recall/tool-names.js";
import { call, chat, compacted, open } from "./support.js";

const toolsOf = async (tools) => (await open({ tools })).session("s").tools;

it("keeps the default set within 900 tokens, as OpenAI is sent it", async () => {
  const tools = await toolsOf(undefined);
  const sent = tools.map(({ name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema },
  }));
  expect(tools.map(({ name }) => name)).toEqual(["session_search", "lcm_grep", "lcm_expand"]);
  expect(countTokens(JSON.stringify(sent))).toBeLessThanOrEqual(900);
});

it("offers the tools that are named, and refuses a name it does not know", async () => {
  expect((await toolsOf(["lcm_status", "lcm_grep", "lcm_grep"])).map(({ name }) => name)).toEqual([
    "lcm_grep",
    "lcm_status",
  ]);
  await expect(open({ tools: ["lcm_grpe"] })).rejects.toMatchObject({
    code: "INVALID_OPTION",
    message: expect.stringMatching(/lcm_grep.*lcm_grpe/),
  });
});

it("has schemas of plain types only", async () => {
  const check = ({ type, items, description, enum: values, ...rest }) => {
    if (type === "object") {
      // Some providers refuse an object without properties.
      expect(Object.keys(rest.properties)).not.toEqual([]);
      return Object.values(rest.properties).forEach(check);
    }
    expect([rest, ["string", "integer", "number", "boolean", "array"].includes(type)]).toEqual([{}, true]);
    if (type === "array") check(items);
  };
  for (const { inputSchema } of await toolsOf("all")) Object.values(inputSchema.properties).forEach(check);
});

it("understands sloppy arguments, and says what to change in wrong ones", async () => {
  const session = (await open()).session("s");
  await session.record(chat("Port 8080.", "Port noted."));
  const sloppy = JSON.stringify({ query: 8080, limit: "5", role: null, source: "", mode: "Full_Text" });
  expect((await call(session, "lcm_grep", sloppy)).results).toHaveLength(1);
  expect(await call(session, "lcm_grep", { pattern: "port" })).toEqual({
    error: expect.stringContaining("query is required"),
    warning: expect.stringContaining('"pattern"'),
  });
  for (const [name, args, advice] of [
    ["lcm_grep", "port", "as a JSON object"],
    ["lcm_grep", { query: "port", role: "bot" }, 'role: expected one of "user"'],
    ["lcm_grep", { query: "port", time_from: "spring" }, "time_from: expected a time"],
    ["lcm_grep", { query: "x".repeat(10_001) }, "at most 10000 characters"],
    ["lcm_expand", {}, "Pass either store_id"],
    ["lcm_expand", { store_id: 9 }, "#1 to #2"],
    ["lcm_expand", { node_id: 1 }, "pass store_id"],
  ]) {
    expect((await call(session, name, args)).error).toContain(advice);
  }
});

it("answers any arguments, and the same whether or not other owners have data", async () => {
  const [quiet, crowded] = [await compacted(), await compacted()];
  for (const owner of ["bob", "ad", "ada ", undefined]) {
    for (const id of ["main", "secret"])
      await crowded.engine.session(id, { owner }).compact(chat(...Array(9).fill("The dock code is classified.")));
  }
  const names = [
    "query",
    "prompt",
    "session_id",
    "conversation_id",
    "store_id",
    "node_id",
    "node_ids",
    "around_message_id",
    "externalized_ref",
    "owner",
  ];
  const pointed = fc.constantFrom(
    "secret",
    "secret#1",
    "main",
    "main#1",
    "bob",
    "dock code",
    "classified",
    ".",
    "%",
    "' OR 1=1 --",
    1,
    2,
  );
  const value = fc.oneof({ weight: 8, arbitrary: pointed }, fc.jsonValue({ maxDepth: 1 }));
  const args = fc.tuple(
    fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 3 }),
    fc.record(
      { query: pointed, prompt: pointed, session_scope: fc.constant("all"), mode: fc.constantFrom("regex", "phrase") },
      { requiredKeys: [] },
    ),
  );
  const needed = (target) => ({
    period: "today",
    scope: "all",
    question: "In total, which dock code is classified?",
    subject_key: target,
    operands: [target],
    baseline_refs: [target],
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...toolNames), args, fc.boolean(), async (name, [some, more], hasOwner) => {
      const ask = ({ engine, session }) =>
        call(hasOwner ? session : engine.session("lone"), name, {
          ...needed(more.query ?? "secret#1"),
          ...more,
          ...some,
        });
      expect(await ask(crowded)).toEqual(await ask(quiet));
    }),
    { numRuns: 200 },
  );
});

it("rejects once the engine is closed", async () => {
  const engine = await open();
  const session = engine.session("s");
  await engine.close();
  await expect(call(session, "lcm_status")).rejects.toMatchObject({ code: "CLOSED" });
});
