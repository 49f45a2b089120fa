import { expect, test } from "vitest";
import { brief, createEngine } from "../src/entries/index.js";
import { lastingStore, openSession, readAll } from "./support/engines.js";
import {
  assistant,
  calling,
  chat,
  filler,
  promptTokens,
  realTokens,
  result,
  system,
  toolLoop,
  user,
  wireText,
} from "./support/messages.js";
import { signatureAfter, violations } from "./support/provider-rules.js";

// Thirty faults that other context managers have shipped, each on an input of our own.

/** The view that `compact` leaves for each tail size, so that a cut is tried at every position near the end. */
async function everyCut(history, options = {}) {
  const views = [];
  for (let tailMessages = 1; tailMessages <= 8; tailMessages++) {
    const { engine, session } = await openSession({ contextWindow: 50_000, compaction: { tailMessages } });
    const turn = await session.compact(history, options);
    expect(turn.compaction).toBeDefined();
    views.push(turn.messages);
    await engine.close();
  }
  return views;
}

async function expectTogether(history, group, options) {
  const kept = (await everyCut(history, options)).map(
    (view) => group.filter((message) => view.includes(message)).length,
  );
  expect(new Set(kept)).toEqual(new Set([0, group.length]));
}

const parallel = [calling(["a", "tide", {}], ["b", "wind", {}]), result("a", "High."), result("b", "West.")];
const ending = [assistant("Noted."), user("Next?")];
const thinking = (text, prefix) => ({ type: "thinking", thinking: text, signature: signatureAfter(prefix) });

test("1. a call is never left without its result", () =>
  expectTogether([...chat(20), user("Check."), ...parallel, ...ending], parallel));

test("2. a result is never left without its call, even where ids are reused", async () => {
  const views = await everyCut([...chat(20), user("Check."), ...parallel, ...structuredClone(parallel), ...ending]);
  expect(views.flatMap((view) => violations(view))).toEqual([]);
});

test("3. a pending call survives, and its result finds it", async () => {
  const { session } = await openSession({ compaction: { tailMessages: 1 } });
  const pending = calling(["pay", "transfer", { amount: 40 }]);
  const { messages } = await session.compact([...chat(20), user("Pay."), pending]);
  expect(messages.at(-1)).toEqual(pending);
  expect(violations((await session.prepare([...messages, result("pay", "Paid.")])).messages)).toEqual([]);
});

test("4. clipped arguments still parse", async () => {
  const { session } = await openSession();
  const { messages } = await session.prepare([
    user("Save."),
    calling(["a", "write", { path: "a.txt", text: `"${filler(9_000)}\\` }]),
    result("a", "Saved."),
  ]);
  expect(JSON.parse(messages[1].tool_calls[0].function.arguments)).toEqual({
    path: "a.txt",
    text: expect.stringContaining("(#2)"),
  });
});

test("5. a reasoning item stays with its function call", () => {
  const group = [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "opaque" },
    { type: "function_call", call_id: "a", name: "tide", arguments: "{}" },
    { type: "function_call_output", call_id: "a", output: "High." },
  ];
  return expectTogether([...chat(20), user("Check."), ...group, ...ending], group, { format: "openai-responses" });
});

test("6. a nested call stays with the server tool that makes it", () => {
  const nested = (id) => ({
    type: "tool_use",
    id,
    name: "tide",
    input: {},
    caller: { type: "code_execution", tool_id: "srv_1" },
  });
  const answer = (id) => user([{ type: "tool_result", tool_use_id: id, content: "High." }]);
  const group = [
    assistant([{ type: "server_tool_use", id: "srv_1", name: "code_execution", input: {} }, nested("a")]),
    answer("a"),
    assistant([nested("b")]),
    answer("b"),
  ];
  return expectTogether([...chat(20), user("Check."), ...group, ...ending], group, { format: "anthropic" });
});

test("7. an approval stays with its call", () => {
  const group = [
    assistant([
      { type: "tool-call", toolCallId: "a", toolName: "pay", input: {} },
      { type: "tool-approval-request", approvalId: "ok_1", toolCallId: "a" },
    ]),
    user("Go ahead."),
    { role: "tool", content: [{ type: "tool-approval-response", approvalId: "ok_1", approved: true }] },
  ];
  return expectTogether([...chat(20), user("Pay."), ...group, ...ending], group, { format: "ai-sdk" });
});

test("8. roles alternate after a cut, and the user speaks first", async () => {
  const views = await everyCut([system("Be brief."), ...chat(20), user("Check."), ...toolLoop(2), ...ending]);
  expect(views.flatMap((view) => violations(view))).toEqual([]);
});

test("9. signed thinking is intact or gone, never clipped", async () => {
  const { session } = await openSession();
  const first = [user("Think.")];
  const call = { type: "tool_use", id: "a", name: "tide", input: {} };
  const answer = user([{ type: "tool_result", tool_use_id: "a", content: "High." }]);
  const { messages } = await session.prepare([...first, assistant([thinking(filler(9_000), first), call]), answer], {
    format: "anthropic",
  });
  expect(messages).toEqual([...first, assistant([call]), answer]);
});

test("10. thinking is removed once its prefix has changed, and not before", async () => {
  const start = [...chat(20), user("Think.")];
  const history = [...start, assistant([thinking("Hm.", start), { type: "text", text: "Done." }]), user("And?")];
  const changes = [
    (session) => session.compact(history, { format: "anthropic" }),
    (session) => session.prepare(history.with(3, assistant("Edited.")), { format: "anthropic" }),
    (session) => session.prepare(history.toSpliced(2, 2), { format: "anthropic" }),
    (session) => session.prepare(history, { format: "anthropic", system: "A new prompt." }),
  ];
  for (const change of changes) {
    const { session } = await openSession({ contextWindow: 50_000 });
    expect((await session.prepare(history, { format: "anthropic" })).messages).toEqual(history);
    expect((await change(session)).messages.at(-2)).toEqual(assistant([{ type: "text", text: "Done." }]));
  }
});

test("11. fifteen parallel results that fill the window are made to fit", async () => {
  const { session } = await openSession({ contextWindow: 8_000 });
  const ids = Array.from({ length: 15 }, (_, index) => `call_${index}`);
  const { messages } = await session.prepare([
    user("Read all."),
    calling(...ids.map((id) => [id, "read", { id }])),
    ...ids.map((id, seed) => result(id, filler(480, seed))),
  ]);
  expect(promptTokens(messages)).toBeLessThan(6_000);
  expect(violations(messages)).toEqual([]);
});

test("12. a system prompt above the trigger causes no loop, and one above the window is named", async () => {
  const { session } = await openSession({ contextWindow: 8_000 });
  const history = [system(filler(5_300))];
  const turns = [];
  for (let length = 1; length <= 12; length++)
    turns.push(await session.prepare([...history, ...chat(6, 5).slice(0, length)]));
  expect(turns[0].fill.ratio).toBeGreaterThan(1);
  expect(turns.filter((turn) => turn.compaction)).toEqual([]);
  expect(turns.flatMap((turn) => turn.warnings)).toMatchObject([{ code: "NOTHING_TO_COMPACT" }]);
  await expect(session.prepare([system(filler(9_000)), user("Hi.")])).rejects.toMatchObject({
    code: "PROMPT_TOO_LARGE",
  });
});

test("13. usage from before a compaction does not cause another", async () => {
  const { session } = await openSession({ contextWindow: 8_000 });
  const history = [...chat(50), user("Next?")];
  await session.prepare(history);
  await session.observe({ prompt_tokens: 6_500 });
  expect((await session.prepare(history)).compaction).toBeDefined();
  expect(await session.prepare([...history, user("Also this.")])).toMatchObject({
    compaction: undefined,
    fill: { measured: false },
  });
});

test("14. one long tool loop is cut within the turn, and the figures are true", async () => {
  const { session } = await openSession({ contextWindow: 50_000 });
  const history = [user("Audit every berth."), ...toolLoop(80)];
  const { messages, compaction } = await session.compact(history);
  expect(promptTokens(messages)).toBeLessThan(promptTokens(history) * 0.6);
  expect(compaction.tokensAfter / promptTokens(messages)).toBeCloseTo(1, 0);
  expect(messages[0].content).toMatch(/\(#1\):\nAudit every berth\.$/);
});

test("15. what the host adds unseen is not mistaken for history", async () => {
  for (const [overhead, contextWindow] of [
    [90_000, 30_000],
    [22_000, 30_000],
  ]) {
    const { session } = await openSession({ contextWindow });
    const history = [user("Go.")];
    let compactions = 0;
    for (let step = 0; step < 60; step++) {
      const turn = await session.prepare(history);
      const size = promptTokens(turn.messages);
      await session.observe({ prompt_tokens: overhead + size });
      expect(size).toBeLessThan(overhead < contextWindow ? contextWindow - overhead : contextWindow);
      compactions += Number(turn.compaction !== undefined);
      history.push(...toolLoop(1, 150, step));
    }
    expect(compactions).toBeLessThanOrEqual(9);
  }
});

test("16. Chinese is not undercounted", async () => {
  const text = "明天早上六点涨潮，请提前通知所有引航员到码头集合。".repeat(20);
  const { fill } = await (await openSession()).session.prepare([user(text)]);
  expect(fill.tokens).toBeGreaterThan(realTokens(text) * 0.85);
});

async function fillAfter(...usages) {
  const { session } = await openSession({ contextWindow: 1_000_000 });
  await session.prepare([user("Hi.")]);
  for (const usage of usages) await session.observe(usage);
  return (await session.prepare([user("Hi.")])).fill.tokens;
}

test("17. only the last call's usage counts", async () => {
  expect(await fillAfter({ prompt_tokens: 150_000 }, { prompt_tokens: 150_100 }, { prompt_tokens: 150_200 })).toBe(
    150_200,
  );
});

test("18. cached tokens are counted once, by either convention", async () => {
  expect(await fillAfter({ input_tokens: 1_000, input_tokens_details: { cached_tokens: 700 } })).toBe(1_000);
  expect(await fillAfter({ input_tokens: 100, cache_read_input_tokens: 700, cache_creation_input_tokens: 200 })).toBe(
    1_000,
  );
});

test("19. tools and the system prompt are counted", async () => {
  const { session } = await openSession({ contextWindow: 8_000 });
  const beside = { system: filler(1_500), tools: [{ name: "moor", description: filler(3_000) }] };
  const { messages } = await session.prepare([...chat(35), user("Next?")], beside);
  expect(promptTokens(messages) + realTokens(JSON.stringify(beside))).toBeLessThan(8_000);
});

test("20. an inline image is not counted as text", async () => {
  const image = { type: "image_url", image_url: { url: `data:image/png;base64,${"QUJD".repeat(1 << 20)}` } };
  const turn = await (await openSession()).session.prepare([user([image])]);
  expect(turn.fill.tokens).toBeLessThan(2_000);
  expect(turn.warnings).toEqual([]);
});

test("21. no cut leaves half a character", async () => {
  const { engine } = await openSession({ contextWindow: 1_000 });
  for (const padding of ["", "a", "aa", "aaa"]) {
    const history = [user(`${padding}${"🌊".repeat(5_000)}${padding}`)];
    const { messages } = await engine.session(`chat${padding}`).prepare(history);
    expect([wireText(messages[0]), brief(history)].map((text) => text.isWellFormed())).toEqual([true, true]);
  }
});

test("22. a summarizer's error is never the summary", async () => {
  const summarizers = [() => Promise.reject(new Error("429 slow down"))];
  const turn = await (await openSession({ strategy: "auxiliary", summarizers })).session.prepare([
    ...chat(40),
    user("Next?"),
  ]);
  expect(turn.compaction.method).toBe("brief");
  expect(JSON.stringify(turn.compaction)).toContain("429 slow down");
  expect(JSON.stringify(turn.messages)).not.toContain("slow down");
});

test("23. a tool call in place of a summary is rejected", async () => {
  let asked = 0;
  const resend = async () => {
    asked++;
    return { text: "", finish: "tool_calls" };
  };
  const turn = await (await openSession({ strategy: "warm", contextWindow: 50_000 })).session.compact(
    [...chat(40), user("Next?")],
    { resend },
  );
  expect([asked, turn.compaction.method]).toEqual([1, "brief"]);
});

test("24. the latest request is last and verbatim, and the earlier one is history", async () => {
  const { session } = await openSession();
  const history = [user("Repaint the lighthouse."), ...toolLoop(40)];
  await session.prepare(history);
  const { messages } = await session.compact([
    ...history,
    ...toolLoop(10, 100, 40),
    assistant("Paused."),
    user("Order new ropes instead."),
  ]);
  expect(messages.at(-1)).toEqual(user("Order new ropes instead."));
  expect(messages[0].content).not.toContain("current request");
});

test("25. what is done is kept apart from what is pending", () => {
  const plan = (done) =>
    ["Survey the quay", "Order the fenders", "Mount the fenders"].map((content, index) => ({
      content,
      status: index < done ? "completed" : "pending",
    }));
  const history = [
    user("Fit new fenders."),
    ...[0, 2].flatMap((done) => [calling([`t${done}`, "plan", { todos: plan(done) }]), result(`t${done}`, "ok")]),
  ];
  const sectionOf = (text) =>
    brief(history)
      .split(/\n(?!\s*-)/)
      .filter((section) => section.includes(text));
  expect(sectionOf("Order the fenders")).toHaveLength(1);
  expect(sectionOf("Mount the fenders")).toHaveLength(1);
  expect(sectionOf("Order the fenders")).not.toEqual(sectionOf("Mount the fenders"));
});

test("26. a restart stores nothing again", async () => {
  const store = lastingStore();
  for (let run = 0; run < 2; run++) await (await openSession({ store })).session.prepare(chat(60));
  expect(await readAll((await openSession({ store })).session)).toEqual(chat(60));
});

test("27. a replay is not stored, and a real repeat is", async () => {
  const { session } = await openSession();
  const history = [user("Shall we?"), assistant("Sure?"), user("yes"), assistant("Sure?"), user("yes"), user("yes")];
  for (const input of [history.slice(0, 3), history.slice(0, 3), history.slice(1, 5), history])
    await session.record(input);
  expect(await readAll(session)).toEqual(history);
});

test("28. sessions that share a store do not share a transaction", async () => {
  const engine = await createEngine({ contextWindow: 4_000 });
  const ids = Array.from({ length: 20 }, (_, index) => `chat-${index}`);
  await Promise.all(ids.map((id, index) => engine.session(id).prepare(chat(40, 40, index))));
  for (const [index, id] of ids.entries()) expect(await readAll(engine.session(id))).toEqual(chat(40, 40, index));
});

test("29. no query text makes a search throw", async () => {
  const { session } = await openSession();
  await session.record([user("That was the wrong-book."), assistant("Sorry.")]);
  for (const query of ["a OR wrong-book", '"wrong-book', "(wrong* AND", "book NEAR/3 '; --"])
    expect((await session.search(query))[0].id).toBe(1);
  expect(await session.search("")).toEqual([]);
});

test("30. two Chinese characters are found inside a sentence", async () => {
  const { session } = await openSession();
  await session.record([user("你好。"), assistant("明天早上六点涨潮。")]);
  expect((await session.search("涨潮"))[0].id).toBe(2);
});
