import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { brief } from "../../../src/entries/index.js";
import { at, chat, claudeCode, codex, jsonLines, piTree } from "../../support/recordings.js";
import { run, workspace } from "./run.js";

const has = (words) => expect.stringContaining(words);
const user = (content) => ({ role: "user", content });

describe("compact", () => {
  const input = jsonLines(chat);

  test("prints the brief alone on standard output, and sizes and skips on standard error", async () => {
    const { code, out, err } = await run(["compact", "-"], { input: `${input}{"role":` });
    expect([code, out]).toEqual([0, `${brief(chat)}\n`]);
    expect(err).toMatch(/cut off: line 6\n5 messages .* tokens/);
  });

  test("takes the brief's options, and reports its choices", async () => {
    const args = ["compact", "-", "--json", "--debug", "--max-tokens", "40", "--max-lines=3", "--focus", "berth"];
    const result = JSON.parse((await run(args, { input })).out);
    expect(result.brief).toBe(brief(chat, { maxTokens: 40, maxLines: 3, focus: "berth" }));
    expect(result).toMatchObject({ messages: 5, report: { chosen: expect.arrayContaining([expect.anything()]) } });
    expect(result.tokensAfter).toBeLessThanOrEqual(40);
    expect((await run(["compact", "-", "--debug"], { input })).err).toContain("SCORE");
  });

  test("of several conversations, asks which", async () => {
    const several = { input: jsonLines([{ messages: [user("Paint the hull.")] }, { messages: chat }]) };
    expect(await run(["compact", "-"], several)).toMatchObject({ code: 2, err: has("--session: 1, 2") });
    expect((await run(["compact", "-", "--session", "2"], several)).out).toContain("FX-2291");
  });
});

describe("import", () => {
  test("a folder: every kind, with its own times; other files are reported; a second run changes no byte", async () => {
    const { put, path, cli, json, db } = workspace();
    mkdirSync(path("in/deep"), { recursive: true });
    const files = { a: claudeCode, b: piTree, c: codex, "deep/ferry": chat, package: [{ name: "x" }] };
    for (const [name, records] of Object.entries(files)) put(`in/${name}.jsonl`, jsonLines(records));
    expect(await cli("import", path("in"))).toMatchObject({
      code: 0,
      out: has("18 messages"),
      err: has("package.jsonl"),
    });
    expect(await json("list")).toMatchObject([
      { id: "deep/ferry", owner: "local" },
      { id: "cx-1" },
      { id: "cc-1", title: "Kiln limit", createdAt: at(1), updatedAt: at(8) },
      { id: "pi-1" },
    ]);
    const before = readFileSync(db);
    expect((await cli("import", path("in"))).out).toBe("Nothing new in 4 sessions.\n");
    expect(readFileSync(db).equals(before)).toBe(true);
  });

  test("a grown file adds what is new, an older copy nothing, and a dry run only counts", async () => {
    const { put, json, db, cli } = workspace();
    const added = async (size, ...more) =>
      (await json("import", put("ferry.jsonl", jsonLines(chat.slice(0, size))), ...more)).sessions[0].added;
    expect([await added(3, "--dry-run"), existsSync(db)]).toEqual([3, false]);
    expect([await added(3), await added(5, "--dry-run"), await added(5), await added(2)]).toEqual([3, 2, 2, 0]);
    expect((await cli("export")).out).toContain('"path":[[2,5]]');
  });

  test("one bad file among good ones changes nothing", async () => {
    const { put, cli, db } = workspace();
    const result = await cli("import", put("good.jsonl", jsonLines(chat)), put("bad.json", '[{"role":"robot"}]'));
    expect([result, existsSync(db)]).toMatchObject([{ code: 1, err: has("bad.json: [0].role") }, false]);
  });

  test("standard input needs an id only if it has none", async () => {
    const { db } = workspace();
    const piped = (records, ...more) => run(["import", "-", "--db", db, ...more], { input: jsonLines(records) });
    expect(await piped(chat)).toMatchObject({ code: 2, err: has("--session") });
    expect((await piped(chat, "--session", "ferry")).out).toContain("ferry  5 new");
    expect((await piped(codex)).out).toContain("cx-1  6 new");
  });
});

describe("reading", () => {
  test("works beside a running agent, whose one owner needs no naming", async () => {
    const { agent, json, cli } = workspace();
    await agent(async (engine) => {
      await engine.session("ferry", { owner: "user-7" }).record(chat);
      expect(await json("search", "港四")).toMatchObject([{ sessionId: "ferry", id: 4, role: "tool" }]);
      for (const words of [["3"], ["#3"], ["ferry#3"], ["fer", "3"], ["3", "--session", "ferry"]]) {
        expect(await json("show", ...words)).toEqual(chat[2]);
      }
      expect((await cli("show", "ferry#4-9")).out).toMatch(/^ferry#4 {2}tool .*\nRebooked.*\n\nferry#5/);
      expect(await cli("show", "6")).toMatchObject({ code: 1, err: has("it has 5 messages") });
      expect((await cli("pin", "2")).code).toBe(1);
    });
  });

  test("searches all sessions that have no owner", async () => {
    const { agent, json } = workspace();
    await agent((engine) => Promise.all(["a", "b"].map((id) => engine.session(id).record(chat))));
    expect((await json("search", "berth")).map((hit) => hit.sessionId).sort()).toEqual(["a", "b"]);
    expect(await json("search", "berth", "--session", "b")).toHaveLength(1);
  });

  test("with several owners, says what to pass and reads only that one's", async () => {
    const { agent, cli, json, put } = workspace();
    await agent(async (engine) => {
      await engine.session("same", { owner: "Ann Lee" }).record([user("quince jelly")]);
      await engine.session("same").record([user("quince paste")]);
    });
    expect(await cli("search", "quince")).toMatchObject({ code: 2, err: has("--owner 'Ann Lee' (1 session)") });
    expect(await cli("show", "same")).toMatchObject({ code: 2, err: has("--owner ''") });
    expect(await json("search", "quince", "--owner", "")).toMatchObject([{ snippet: "quince paste" }]);
    await cli("import", put("ferry.jsonl", jsonLines(chat)));
    expect(await cli("search", "quince")).toMatchObject({ code: 0, out: "", err: has("--owner 'Ann Lee'") });
    expect(await cli("show", "ferry", "--owner", "Ann Lee")).toMatchObject({ code: 1, err: has("--owner local") });
    expect(await json("list")).toHaveLength(3);
  });

  test("no escape sequence reaches the terminal, and JSON loses none", async () => {
    const { put, cli, json } = workspace();
    const message = user("Keep the \x1b[31mred\x1b[0m \x1b]0;title\x07flag \x9b2J\x1bc\b flying.");
    const file = put("flag.json", JSON.stringify({ title: message.content, messages: [message] }));
    const results = [await run(["compact", file, "--debug"]), await cli("import", file)];
    for (const args of [["list"], ["search", "flying"], ["show", "1"], ["show", "1", "--json"], ["export"]]) {
      results.push(await cli(...args));
    }
    for (const { out, err } of results) expect(out + err).toMatch(/^[\P{Cc}\n]*flying[\P{Cc}\n]*$/u);
    expect(await json("show", "1")).toEqual(message);
  });
});

describe("export", () => {
  const odd = { ...user("A chart."), bytes: new Uint8Array([1, 2]), when: new Date(5), gone: undefined };
  const regenerated = [...chat.slice(0, 4), { role: "assistant", content: "Friday it is." }, odd];

  test("brings back numbers, branches, pins, owner and values that JSON lacks", async () => {
    const [from, to] = [workspace(), workspace()];
    const open = (engine) => engine.session("ferry", { owner: "user-7", title: "Ferry", platform: "web" });
    await from.agent((engine) => open(engine).record(chat));
    await to.cli("import", to.put("early.jsonl", (await from.cli("export")).out));
    await from.agent((engine) => open(engine).record(regenerated));
    expect((await from.cli("pin", "ferry#2")).out).toBe("Pinned ferry#2.\n");

    const { out } = await from.cli("export");
    expect(out).toContain('"path":[[2,4],[6,7]],"pins":[2]');
    const file = to.put("late.jsonl", out);
    expect((await to.json("import", file)).sessions).toMatchObject([{ owner: "user-7", messages: 7, added: 2 }]);
    expect((await to.json("import", file)).sessions).toMatchObject([{ added: 0 }]);
    expect((await to.cli("export")).out).toBe(out);
    expect((await run(["compact", file])).out).toContain("A chart. (#7)");
    await to.agent(async (engine) => {
      expect(await open(engine).read(7)).toStrictEqual(odd);
      expect((await open(engine).prepare(regenerated)).messages).toEqual(regenerated);
      expect(await engine.list({ owner: "user-7" })).toMatchObject([{ messages: 7 }]);
    });
    await to.cli("unpin", "ferry", "2");
    expect((await to.cli("export")).out).toContain('"pins":[]');
  });

  test("a placeholder still stands for the message that was ignored", async () => {
    const [from, to] = [workspace(), workspace()];
    const record = (engine) => engine.session("ferry").record(chat);
    await from.agent(record, { ignoreMessages: ["berth"] });
    await to.cli("import", to.put("all.jsonl", (await from.cli("export")).out));
    await to.agent(record, { ignoreMessages: ["berth"] });
    expect(await to.json("list")).toMatchObject([{ messages: 5 }]);
  });

  test("is not merged into another conversation of the same id, and then nothing else is imported", async () => {
    const [from, to] = [workspace(), workspace()];
    await from.agent((engine) => engine.session("ferry").record(chat));
    await to.agent((engine) => engine.session("ferry").record([user("Something else.")]));
    const files = [to.put("first.jsonl", jsonLines(codex)), to.put("all.jsonl", (await from.cli("export")).out)];
    expect(await to.cli("import", ...files)).toMatchObject({ code: 1, err: has("another message #1") });
    expect(await to.json("list")).toMatchObject([{ id: "ferry", messages: 1 }]);
  });
});

test("delete takes whole ids, all or none, and removes the bytes", async () => {
  const { put, cli, json, db } = workspace();
  await cli("import", put("ferry.jsonl", jsonLines(chat)), put("b", jsonLines(codex)), put("c", jsonLines(piTree)));
  expect((await cli("delete", "cx-1", "fer")).code).toBe(1);
  expect((await cli("delete", "ferry")).out).toBe("Deleted 1 session with 5 messages.\n");
  expect(readFileSync(db, "latin1")).not.toContain("FX-2291");
  expect(await json("list")).toHaveLength(2);
  await cli("delete", "--all", "--owner", "local");
  expect(await json("list")).toEqual([]);
});
