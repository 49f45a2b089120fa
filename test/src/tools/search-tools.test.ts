import { afterAll, describe, expect, it } from "vitest";
import { assistant, call, chat, compacted, exchange, filler, NOW, open, pages, refs, user } from "./support.js";

const DAY = 86_400_000;
const { engine, session } = await compacted();
afterAll(() => engine.close());
const trip = engine.session("trip", { owner: "ada", platform: "telegram", title: "Lisbon trip" });
await trip.record(
  [
    user("Book the ferry to Cacilhas."),
    ...exchange("1", "book", { note: "line one\nseat 14C" }, "Ferry booked.\nref FX-2291 => ok"),
    assistant("The ferry leaves from the dock at nine."),
  ],
  { timestamps: [9, 8, 8, 2].map((days) => NOW - days * DAY) },
);

describe("session_search", () => {
  const search = (args?) => call(session, "session_search", args);

  it("lists recent sessions", async () => {
    const replies = await pages(session, "session_search", { limit: 1 });
    expect(replies.flatMap((reply) => reply.sessions)).toMatchObject([
      { session_id: "main", current: true, messages: 125 },
      { session_id: "trip", title: "Lisbon trip", source: "telegram", preview: "Book the ferry to Cacilhas." },
    ]);
  });

  it("finds by query, with filters", async () => {
    expect((await search({ query: "FX-2291" })).results).toMatchObject([
      { store_id: "trip#3", title: "Lisbon trip", role: "tool" },
    ]);
    expect(refs((await search({ query: "ferry", role_filter: "user,assistant", sort: "newest" })).results)).toEqual([
      "trip#4",
      "trip#1",
    ]);
    expect(refs((await search({ query: "ferry", after: "7d" })).results)).toEqual(["trip#4"]);
    expect(refs((await search({ query: "dock", exclude_session_ids: ["trip"] })).results)).toEqual(["#7"]);
  });

  it("shows a message in context, and reads on from there", async () => {
    const reply = await search({ around_message_id: "(#7)", window: "1" });
    expect(reply).toMatchObject({ messages_before: 5, messages_after: 117 });
    expect(refs(reply.messages)).toEqual(["#6", "#7", "#8"]);
    expect((await search(reply.next)).messages[0].store_id).toBe("#9");
    expect(refs((await search({ session_id: "trip", around_message_id: 4, window: 1 })).messages)).toEqual([
      "trip#3",
      "trip#4",
    ]);
  });

  it("reads a session page by page", async () => {
    const replies = await pages(session, "session_search", { session_id: "main" });
    expect(refs(replies.flatMap((reply) => reply.messages))).toEqual(
      Array.from({ length: 125 }, (_, n) => `#${n + 1}`),
    );
  });

  it("tells a session with no owner how to see further", async () => {
    await engine.session("other").record(chat("A ferry."));
    const alone = engine.session("alone");
    expect(await call(alone, "session_search", { query: "ferry" })).toEqual({
      results: [],
      note: expect.stringContaining("{ owner }"),
    });
    expect((await call(alone, "session_search", { session_id: "other" })).error).toContain("{ owner }");
  });
});

describe("lcm_grep", () => {
  const grep = async (args, from = trip) => refs((await call(from, "lcm_grep", args)).results);

  it.each([
    [{ query: '"ferry leaves" booked' }, ["#4"]],
    [{ query: '"leaves ferry"' }, []],
    [{ query: "ferry", sort: "recency" }, ["#4", "#3", "#1"]],
    [{ query: "ferry", role: "tool" }, ["#3"]],
    [{ query: "ferry", time_to: "2025-03-01" }, ["#1"]],
    [{ query: "ferry", externalized_refs: ["#3"] }, ["#3"]],
    [{ query: "dock", session_scope: "all", source: "cli" }, ["main#7"]],
    [{ query: "7741", session_scope: "session", session_id: "main", role: "user" }, ["main#7"]],
    [{ query: "ONE  seat 14", mode: "phrase" }, ["#2"]],
    [{ query: "acilh", mode: "phrase" }, ["#1"]],
    [{ query: "=>" }, ["#3"]],
    [{ query: "^(ref [A-Z]+-\\d{4}|seat)", mode: "regex" }, ["#3", "#2"]],
  ])("%j", async (args, expected) => expect(await grep(args)).toEqual(expected));

  it("reaches summaries by the source of their messages", async () => {
    const nodes = async (source) =>
      (await call(session, "lcm_grep", { query: "warehouse 7741", source, limit: 200 })).results.filter(
        (hit) => hit.node_id,
      );
    expect((await nodes("cli")).length).toBeGreaterThan(0);
    expect(await nodes("telegram")).toEqual([]);
  });

  it.each(["full_text", "regex"])("pages through every hit once (%s)", async (mode) => {
    const replies = await pages(session, "lcm_grep", { query: "the warehouse", mode, role: "assistant", limit: 7 });
    const found = refs(replies.flatMap((reply) => reply.results));
    expect([found.length, new Set(found).size]).toEqual([62, 62]);
  });

  it("survives a pattern that would backtrack for ever, and explains one it cannot run", async () => {
    const runs = engine.session("runs");
    await runs.record(chat(`${"a".repeat(50_000)}!`));
    expect(await grep({ query: "^(a+)+$", mode: "regex" }, runs)).toEqual([]);
    expect((await call(runs, "lcm_grep", { query: "(?=a)", mode: "regex" })).error).toMatch(/RE2.*"phrase"/);
  });

  it.each(["lcm_grep", "mcp__memory__lcm_grep"])("never finds what %s was asked or answered", async (name) => {
    const echoes = engine.session(name);
    const history = chat("The otter is called Pim.", "Noted.");
    for (let round = 0; round < 3; round++) {
      await echoes.record(history);
      const args = { query: "otter" };
      history.push(...exchange(`c${round}`, name, args, JSON.stringify(await call(echoes, "lcm_grep", args))));
    }
    await echoes.record(history);
    for (const mode of ["full_text", "phrase", "regex"])
      expect(await grep({ query: "otter", mode }, echoes)).toEqual(["#1"]);
  });
});

describe("lcm_recall", () => {
  const recall = async (args) => (await call(trip, "lcm_recall", args)).results;

  it("spans conversations, favours this one, and skips what was seen", async () => {
    expect(refs(await recall({ query: "dock", include: "verbatim", scope_bias: 1 }))).toEqual(["#4", "main#7"]);
    expect(refs(await recall({ query: "dock", include: "verbatim", seen_refs: ["#4"] }))).toEqual(["main#7"]);
    expect((await recall({ query: "warehouse 7741", include: "summaries" }))[0]).toMatchObject({
      role: "summary",
      session_id: "main",
    });
  });
});

describe("lcm_expand_query", () => {
  const prompt = "What is the loading dock code?";

  it("returns cited passages when there is no model", async () => {
    expect((await call(session, "lcm_expand_query", { prompt })).passages).toMatchObject([
      { store_id: "#7", snippet: expect.stringContaining("7741") },
    ]);
  });

  it("stays below the nodes it is given", async () => {
    const { passages } = await call(session, "lcm_expand_query", { prompt, node_ids: [2] });
    const { sources } = await call(session, "lcm_expand", { node_id: 2 });
    expect(refs(passages)).toEqual(refs(sources).slice(0, 5));
  });

  it("asks the first model that works, and falls back on the passages", async () => {
    const down = async () => Promise.reject(new Error("overloaded"));
    const reader = async (text) => ({ text: `${/code is (\d+)/.exec(text)[1]} (#3)` });
    const ask = async (summarizers) => {
      const own = (await open({ summarizers })).session("s");
      await own.record([...filler(2), user("The dock code is 9012.")]);
      return call(own, "lcm_expand_query", { prompt });
    };
    expect((await ask([down, reader])).answer).toBe("9012 (#3)");
    expect(await ask([down])).toMatchObject({
      note: expect.stringContaining("overloaded"),
      passages: [{ store_id: "#3" }],
    });
  });
});

describe("what models make of the arguments", () => {
  it("reads the session id current, and a regex with slashes", async () => {
    const args = { query: "/LOADING dock/i", mode: "regex", session_id: "current", role: "user" };
    expect(refs((await call(session, "lcm_grep", args)).results)).toEqual(["#7"]);
  });

  it("points to earlier conversations when this one has no match", async () => {
    expect((await call(session, "lcm_grep", { query: "Cacilhas" })).note).toContain('session_scope "all"');
  });

  it("does not take a range of messages for a node of some session", async () => {
    expect(JSON.stringify(await call(session, "lcm_expand", { node_id: "#2–#84" }))).toContain(
      "number of a summary node",
    );
  });

  it("reads a period with an underscore", async () => {
    expect(await call(session, "lcm_recent", { period: "last_week" })).toEqual(
      await call(session, "lcm_recent", { period: "last week" }),
    );
  });
});
