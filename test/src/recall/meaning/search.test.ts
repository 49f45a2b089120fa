import { expect, it, vi } from "vitest";
import { fileStore } from "../../../../adapters/storage/file-store.js";
import { scratch } from "../../../support/recordings.js";
import { assistant, call, chat, exchange, filler, NOW, open, pages, refs, user } from "../../tools/support.js";
import { codes, down, hold, setUp, story } from "./support.js";

async function embedded(messages = story(), options = {}) {
  const world = await setUp(options);
  await world.session.record(messages);
  await world.engine.embed();
  return world;
}

const grep = async (session, query, args = {}) =>
  refs((await call(session, "lcm_grep", { query, mode: "semantic", ...args })).results);

it("finds other wordings in every search", async () => {
  const { session, warnings } = await embedded();
  expect(await grep(session, "canine", { mode: "full_text" })).toEqual([]);
  expect((await session.search("canine"))[0]).toMatchObject({ id: 3, snippet: "We adopted a puppy in May." });
  for (const [tool, mode] of [["lcm_grep", "semantic"], ["lcm_grep", "hybrid"], ["lcm_recall"], ["session_search"]]) {
    const { results, note } = await call(session, tool, { query: "canine", ...(mode && { mode }) });
    expect([results[0].store_id, note]).toEqual(["#3", undefined]);
  }
  expect(warnings).toEqual([]);
});

it("offers the modes by meaning only with an embedder", async () => {
  const modes = ({ tools }) => tools.find(({ name }) => name === "lcm_grep").inputSchema.properties.mode.enum;
  expect(modes((await setUp()).session)).toContain("semantic");
  expect(modes((await open()).session("plain"))).not.toContain("semantic");
});

it("searches the oldest vectors too, with a cache that holds few of them", async () => {
  const { session } = await embedded(story(1_100), { embedding: { cacheBytes: 20_000 } });
  for (const _ of ["cold", "warm"]) {
    expect((await grep(session, "canine"))[0]).toBe("#3");
    expect((await grep(session, "automobile"))[0]).toBe("#1105");
  }
});

it("shows the passage of a long tool result, and finds summaries", async () => {
  const log = `${"All quiet on this line.\n".repeat(200)}The puppy chewed the cable.\n${"Quiet again.\n".repeat(200)}`;
  const { engine, session } = await setUp({ compaction: { tailMessages: 2 } });
  await session.compact([user("Please get my vehicle fixed."), ...exchange("c1", "read", {}, log), ...filler(30)]);
  await engine.embed();
  const [hit] = (await call(session, "lcm_recall", { query: "canine", include: "verbatim", detail: "answer_ready" }))
    .results;
  expect(hit).toMatchObject({ store_id: "#3", snippet: expect.stringContaining("chewed the cable") });
  const { results } = await call(session, "lcm_recall", { query: "automobile", include: "summaries" });
  expect(results.map(({ role }) => role)).toEqual(["summary"]);
});

it("puts an exact identifier first, whatever the vectors say", async () => {
  const lookalikes = Array.from({ length: 30 }, (_, n) => user(`Who paid invoice INV-${3000 + n}? The bill is paid.`));
  const { session } = await embedded([
    user("The car, the dog and the depot are on INV-2041."),
    ...filler(4),
    ...lookalikes,
  ]);
  expect(await grep(session, "INV-2041")).not.toContain("#1");
  for (const query of ["INV-2041", "who paid invoice INV-2041?"]) {
    expect((await session.search(query))[0].id).toBe(1);
    expect((await grep(session, query, { mode: "hybrid" }))[0]).toBe("#1");
  }
});

it.each(["semantic", "hybrid"])("holds every filter in mode %s", async (mode) => {
  const { engine, session } = await setUp();
  const messages = [user("my puppy"), assistant("your dog"), user("that dog again")];
  await engine
    .session("main", { platform: "cli" })
    .record(messages.slice(0, 2), { timestamps: [NOW - 9e8, NOW - 8e8] });
  await engine.session("main", { platform: "web" }).record(messages);
  await engine.session("side").record([user("a puppy")]);
  await engine.embed();
  const found = async (args, query = "canine") => (await grep(session, query, { mode, ...args })).sort();
  expect(await found({})).toEqual(["#1", "#2", "#3"]);
  expect(await found({ role: "assistant" })).toEqual(["#2"]);
  expect(await found({ time_from: "1d" })).toEqual(["#3"]);
  expect(await found({ time_to: "1d" })).toEqual(["#1", "#2"]);
  expect(await found({ source: "web" })).toEqual(["#3"]);
  expect(await found({ session_id: "side" })).toEqual(["side#1"]);
  expect(await found({ session_scope: "all", role: "user" })).toEqual(["#1", "#3", "side#1"]);
  expect(await found({}, 'canine "your"')).toEqual(["#2"]);
  expect(await grep(session, "canine", { mode, sort: "recency" })).toEqual(["#3", "#2", "#1"]);
});

it("embeds a query without its speaker, and favours what that speaker said", async () => {
  const talk = Array.from({ length: 12 }, (_, n) => `${n % 2 ? "Bob" : "Ada"}: Quite so.`);
  const { session, embedder } = await embedded(
    chat("Ada: My puppy is well, thanks.", ...talk.slice(1), "Note: so.", "Bob: A dog."),
  );
  expect((await grep(session, "How is Bob's canine?"))[0]).toBe("#14");
  expect((await grep(session, "a canine of Ada"))[0]).toBe("#1");
  for (const query of ["Ada", "note on a canine"]) await session.search(query);
  expect(embedder.sent.query).toEqual(["How is canine?", "a canine of", "Ada", "note on a canine"]);
});

it("reads nothing across owners", async () => {
  const { engine } = await embedded();
  const bob = engine.session("main", { owner: "bob" });
  await bob.record(filler(20));
  await engine.embed();
  await engine.session("main").search("canine");
  const hits = await bob.search("canine", { scope: "all", limit: 100 });
  expect(hits).toHaveLength(20);
  expect(new Set(hits.map(({ snippet }) => snippet.slice(0, 4)))).toEqual(new Set(["Step"]));
});

it("favours this session by scope_bias, without burying the others", async () => {
  const { engine, session } = await embedded([...filler(40), user("a dog, a dog, a dog, a dog")]);
  await engine.session("side").record([user("a puppy")]);
  await engine.embed();
  const first = async (args) =>
    refs((await call(session, "lcm_recall", { query: "canine", limit: 2, ...args })).results);
  expect(await first({ scope_bias: 0 })).toEqual(["side#1", "#41"]);
  expect(await first({ scope_bias: 1 })).toEqual(["#41", "side#1"]);
  expect(await first({ seen_refs: ["side#1"] })).not.toContain("side#1");
});

it.each(["semantic", "hybrid"])("gives pages that add up in mode %s, for one call to the embedder", async (mode) => {
  const { session, embedder } = await embedded(story(130));
  const found = (await pages(session, "lcm_grep", { query: "warehouse crates", mode, limit: 30 })).flatMap(
    ({ results }) => refs(results),
  );
  expect(new Set(found).size).toBe(found.length);
  expect([found.length >= 132, embedder.sent.query.length]).toEqual([true, 1]);
});

it.each([
  ["down", (embedder) => Object.assign(embedder, { before: down }), "failed: connection refused."],
  ["slow", hold, "failed: no reply came within embedding.queryTimeoutMs (20 ms)."],
])("answers from full text when the embedder is %s, and says so", async (_, spoil, why) => {
  const { session, embedder, warnings } = await embedded(story(), { embedding: { queryTimeoutMs: 20 } });
  spoil(embedder);
  const note = `The embedder ${why} This is a full-text search.`;
  expect((await session.search("puppy")).map(({ id }) => id)).toEqual([3]);
  expect(warnings).toMatchObject([{ code: "EMBEDDER_FAILED", message: note }]);
  expect(await call(session, "lcm_grep", { query: "puppy", mode: "semantic" })).toMatchObject({
    results: [{ store_id: "#3" }],
    note,
  });
  for (const tool of ["lcm_recall", "session_search"])
    expect((await call(session, tool, { query: "puppy" })).note).toBe(note);
});

it("leaves an embedder that keeps failing alone for a while", async () => {
  const { session, embedder, clock } = await embedded();
  embedder.before = vi.fn(down);
  for (let count = 0; count < 5; count++) await session.search("puppy");
  expect(embedder.before).toHaveBeenCalledTimes(3);
  embedder.before = async () => {};
  clock.now += 30_000;
  expect((await session.search("canine"))[0].id).toBe(3);
});

it("follows a writer from a read-only store and from a read-only session", async () => {
  const path = scratch().path("archive.db");
  const writer = await embedded(story(4).slice(0, 8), { store: fileStore(path), readOnlySessions: ["audit"] });
  const reader = await setUp({ store: fileStore(path, { readOnly: true }) });
  expect((await reader.session.search("canine"))[0].id).toBe(3);
  await writer.session.record([...story(4), ...chat("More.", "And more.")]);
  await writer.engine.embed();
  expect((await reader.session.search("automobile"))[0].id).toBe(9);
  expect((await writer.engine.session("audit").search("automobile", { scope: "all" }))[0].id).toBe(9);
  expect([reader.embedder.sent.document, codes(reader.warnings)]).toEqual([[], []]);
});
