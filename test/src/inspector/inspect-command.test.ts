import { readFileSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { pageHtml } from "../../../src/inspector/page-html.js";
import { chat } from "../../support/messages.js";
import { claudeCode, codex, jsonLines, piTree } from "../../support/recordings.js";
import { run, workspace } from "../cli/run.js";

// The real script needs a build and a browser: see test/e2e/inspector.
vi.mock("../../../src/inspector/built-assets.js", () => ({ builtAssets: async () => ({ script: "", style: "" }) }));

const dataIn = (html) => JSON.parse(/id="data">([^<]*)<\/script>\n<script>/.exec(html)[1]);
const inspect = async (...args) => dataIn((await run(["inspect", ...args])).out);

test("any text comes back from the page's data, and adds no tag to the page", () => {
  const unit = fc.constantFrom("</script>", "<!--", "<script>", "\\u003c", "\\", '"', "\ud800", "\0", "\r", "$&", "é");
  const tags = (html) => html.split("<").length;
  const page = (text) => Buffer.from(pageHtml({ script: "", style: "" }, { [text]: text })).toString();
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(dataIn(page(text))).toEqual({ [text]: text });
      expect(tags(page(text))).toBe(tags(page("")));
    }),
  );
});

test("a file is replayed with the window and budget given", async () => {
  const { put, path } = workspace();
  const args = [put("chat.jsonl", jsonLines(chat(40))), "--window", "3000", "--budget", "200"];
  const { code, out, err } = await run(["inspect", ...args, "--out", path("page.html")]);
  expect({ code, out }).toEqual({ code: 0, out: "" });
  expect(err).toMatch(/page\.html: 80 messages, 40 calls, \d compactions? in a window of 3,000 tokens/);
  const report = dataIn(readFileSync(path("page.html"), "utf8"));
  expect(report).toMatchObject({ title: "chat.jsonl", isReplay: true });
  expect(report.compactions[0].summaryTokens).toBeLessThanOrEqual(200);
  expect(await inspect(...args)).toEqual(report);
  expect(statSync(path("page.html")).mode & 0o077).toBe(0);
  expect(JSON.parse((await run(["inspect", ...args, "--json"])).out).compactions).toHaveLength(
    report.compactions.length,
  );
});

test.each([[claudeCode], [piTree], [codex]])("agents' own files are replayed from standard input", async (records) => {
  const input = jsonLines(records);
  const { messages } = JSON.parse((await run(["compact", "-", "--json"], { input })).out);
  const report = dataIn((await run(["inspect", "-"], { input })).out);
  expect(report.messages).toHaveLength(messages);
  expect(report.calls.length).toBeGreaterThan(0);
});

test("an archive shows what happened in its most recent session, unless told otherwise", async () => {
  const { db, agent, cli } = workspace();
  await agent((engine) => engine.session("old").record(chat(30)), { now: () => 1_000 });
  await agent((engine) => engine.session("new", { title: "Moorings" }).prepare(chat(30), { contextWindow: 2_000 }));

  const { out, err } = await run(["inspect", db]);
  expect(err).toContain("This is new, the most recently active of 2 sessions");
  expect(dataIn(out)).toMatchObject({ title: "Moorings", isReplay: false, calls: [{ window: 2_000, compaction: 1 }] });
  expect((await cli("inspect", "new")).out).toBe(out);
  expect((await cli("inspect", "old")).err).toContain("Pass --window N to replay it");

  const before = readFileSync(db);
  const replayed = await inspect(db, "--session", "old", "--window", "2000");
  expect([replayed.isReplay, replayed.calls.length, replayed.messages[0].at]).toEqual([true, 30, 1_000]);
  expect(readFileSync(db).equals(before)).toBe(true);
});

test("--out replaces an earlier page, and nothing else", async () => {
  const { put, path } = workspace();
  const file = put("chat.jsonl", jsonLines(chat(2)));
  for (const _ of [1, 2]) expect((await run(["inspect", file, "--out", path("page.html")])).code).toBe(0);
  expect(await run(["inspect", file, "--out", file])).toMatchObject({
    code: 2,
    err: expect.stringContaining("not an HTML page"),
  });
  expect(readFileSync(file, "utf8")).toBe(jsonLines(chat(2)));
});

test.each([
  ['{"name":"x"}', [], 1, "It holds no messages"],
  [jsonLines(chat(1)), ["--budget", "50"], 2, "--budget: expected at least 100"],
  [jsonLines(chat(1)), ["--window", "20"], 1, "larger window"],
  [jsonLines(chat(1)), ["--out", "no/such/folder.html"], 1, "no/such/folder.html: no such file or directory."],
  [jsonLines(chat(1)), ["--json", "--out", "x"], 2, "--out is for the page"],
])("mistake %# is named", async (input, args, code, message) => {
  expect(await run(["inspect", "-", ...args], { input })).toEqual({
    code,
    out: "",
    err: expect.stringContaining(message),
  });
});
