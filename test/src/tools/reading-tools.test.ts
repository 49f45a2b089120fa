import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { afterAll, expect, it } from "vitest";
import { call, compacted, exchange, pages, refs, user } from "./support.js";

const { engine, session, messages } = await compacted({ largePayloads: { enabled: true } });
afterAll(() => engine.close());
const payload = Array.from({ length: 1_500 }, (_, n) => `row ${n}\t"数据"😀\n`).join("");
const big = engine.session("big", { owner: "ada" });
const bigHistory = [user("Dump it."), ...exchange("1", "dump", {}, payload)];
const bigTurn = await big.prepare(bigHistory);

it.each([7, "7", "#7", "(#7)", " main#7 "])("lcm_expand understands %j", async (store_id) => {
  expect(await call(session, "lcm_expand", { store_id, node_id: 0 })).toMatchObject({
    store_id: "#7",
    content: messages[6].content,
  });
});

it("lcm_expand pages a previewed payload back in, exactly and within its budget", async () => {
  expect(bigTurn.messages[2].content).toContain("(#3)");
  const replies = await pages(big, "lcm_expand", { externalized_ref: "(#3)", max_tokens: "1000" });
  expect(replies.map(({ content }) => content).join("")).toBe(payload);
  for (const reply of replies)
    expect(reply.content.isWellFormed() && countTokens(JSON.stringify(reply)) < 1_400).toBe(true);
});

it("lcm_expand gives the host's own message as JSON, and references to spans", async () => {
  const replies = await pages(session, "lcm_expand", { store_id: "big#2", raw: true, max_tokens: 10 });
  expect(JSON.parse(replies.map(({ content }) => content).join(""))).toEqual(bigHistory[1]);
  expect(await call(session, "lcm_expand", { store_id: "big#1:5-8", include_exact_ref: "true" })).toMatchObject({
    content: "it.",
    exact_ref: "big#1:5-8",
  });
});

it("lcm_expand leads from the top nodes to every message that left the view", async () => {
  const texts = new Map();
  const walk = async (node_id) => {
    const sources = (await pages(session, "lcm_expand", { node_id, max_tokens: 200 })).flatMap(
      (reply) => reply.sources,
    );
    for (const { store_id, content } of sources)
      if (store_id) texts.set(store_id, (texts.get(store_id) ?? "") + content);
    for (const child of new Set(sources.flatMap((source) => source.node_id ?? []))) await walk(child);
  };
  for (const { node_id } of (await call(session, "lcm_describe")).top_nodes) await walk(node_id);
  const { summarised_messages: count } = await call(session, "lcm_status");
  expect(count).toBeGreaterThan(100);
  expect([...texts.values()]).toEqual(messages.slice(0, count).map(({ content }) => content));
});

it("a hit says where to read on", async () => {
  const [{ store_id, content_offset }] = (await call(big, "lcm_grep", { query: '"row 1234"' })).results;
  expect((await call(big, "lcm_expand", { store_id, content_offset, max_tokens: 300 })).content).toContain("row 1234");
});

it("lcm_describe sizes up nodes and messages", async () => {
  expect(await call(session, "lcm_describe", { node_id: "node 3" })).toMatchObject({
    depth: 1,
    sources: ["cli"],
    children: [{ node_id: 1 }, { node_id: 2 }],
  });
  expect(await call(big, "lcm_describe", { externalized_ref: 3 })).toMatchObject({
    total_chars: payload.length,
    parts: ["result"],
  });
});

it("lcm_load_session pages, filters, and points to the rest of a long message", async () => {
  const replies = await pages(big, "lcm_load_session", {
    session_id: "main",
    roles: '["user"]',
    limit: 25,
    after_store_id: "#1",
  });
  expect(refs(replies.flatMap((reply) => reply.messages))).toEqual(
    Array.from({ length: 62 }, (_, n) => `#${2 * n + 3}`).map((ref) => `main${ref}`),
  );
  const {
    content,
    rest: { tool, ...args },
  } = (await call(session, "lcm_load_session", { session_id: "big" })).messages[2];
  expect(content + (await pages(session, tool, args)).map((reply) => reply.content).join("")).toBe(payload);
});

it("lcm_status and lcm_inspect describe the view, with none of its content", async () => {
  await session.pin(7);
  const [status, inspection] = [await call(session, "lcm_status"), await call(session, "lcm_inspect", { limit: 2 })];
  expect(status).toMatchObject({ messages: 125, compactions: 1, context: { window: 100_000 }, sessions_in_reach: 2 });
  expect(Object.values(status.nodes_by_depth).reduce((a, b) => a + b)).toBe(status.summary_nodes);
  expect(inspection).toMatchObject({
    pinned: ["#7"],
    tail_messages: 125 - status.summarised_messages,
    compactions: [{ method: "brief" }],
  });
  expect(refs(inspection.tail)).toEqual(["#124", "#125"]);
  expect(JSON.stringify([status, inspection])).not.toContain("warehouse");
  expect((await call(big, "lcm_inspect")).tail[2].changes).toEqual(["preview"]);
});
