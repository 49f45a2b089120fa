import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { TidemarkError } from "../../../../adapters/tidemark-error.js";
import { importHistory } from "../../../../src/backfill/import-history.js";
import { lastingStore } from "../../../support/engines.js";
import { assistant, call, chat, exchange, open, pages, user } from "../../tools/support.js";
import { moving } from "../evidence/support.js";

const recent = (session, period, more = {}) => call(session, "lcm_recent", { period, ...more });
const outline = ({ sections }) => sections.map(({ period, messages }) => `${period}: ${messages}`);

async function watched(options = {}) {
  const store = lastingStore();
  const connection = await store.connection;
  const put = vi.spyOn(connection, "put");
  const written = () => put.mock.calls.splice(0).flatMap(([, rows]) => rows.map(({ kind }) => kind));
  return { ...(await moving({ store, ...options })), store, connection, put, written };
}

it("leads from a month down to the messages", async () => {
  const { session } = await moving();
  const [march] = (await recent(session, "im März", { level: "month" })).sections;
  expect(march).toMatchObject({ period: "2025-03", method: "brief", messages: "#5–#14" });
  expect(march.summary).toMatch(/3500 euros.*\(#9\)/);
  expect(march.days).toEqual({
    "2025-03-03": "#5–#8",
    "2025-03-05": "#9–#10",
    "2025-03-08": "#11–#12",
    "2025-03-30": "#13–#14",
  });
  expect(outline(await recent(session, march.period, { level: "week" }))).toEqual([
    "2025-03-24 to 2025-03-30: #13–#14",
    "2025-03-03 to 2025-03-09: #5–#12",
  ]);
  const { tool, ...args } = (await recent(session, "2025-03-05")).sections[0].read;
  expect((await call(session, tool, args)).messages.map(({ store_id }) => store_id)).toEqual(["#9", "#10"]);
});

it("cuts days where the zone does, across a change of the clocks", async () => {
  const { session, say, clock } = await moving();
  await say("2025-03-30T21:59:59Z", user("The last box is unpacked."));
  await say("2025-03-30T22:00:00Z", assistant("That was quick."));
  clock.now = Date.parse("2025-03-31T05:00:00Z");
  const reply = await recent(session, "gestern");
  expect(reply).toMatchObject({ from: "2025-03-30T00:00:00+01:00", to: "2025-03-30T23:59:59+02:00" });
  expect(outline(reply)).toEqual(["2025-03-30: #13–#15"]);
  expect(outline(await recent(session, "last 7h"))).toEqual(["2025-03-31: #16"]);
});

it("builds nothing until asked, and again only what has changed", async () => {
  const { session, say, written } = await watched();
  expect(written()).toEqual([]);
  const first = await recent(session, "2025-03", { level: "month" });
  expect(written()).toEqual([...Array(4).fill("rollup-day"), "rollup-month"]);
  expect(await recent(session, "2025-03", { level: "month" })).toEqual(first);
  await recent(session, "since March 5", { level: "month" });
  expect(written()).toEqual([]);
  await say("2025-03-30T15:00:00Z", user("From now on, always send mail to Karlstraße 12."));
  expect((await recent(session, "2025-03", { level: "month" })).sections[0].summary).toContain("Karlstraße 12");
  expect(written()).toEqual(["rollup-day", "rollup-month"]);
});

it("answers from a store that takes no writes, and writes nothing from a read-only session", async () => {
  const { engine, session, put, written } = await watched({ readOnlySessions: ["guest"] });
  const { sections } = await recent(engine.session("guest"), "2025-03-05", { scope: "all" });
  expect([sections[0].session_id, written()]).toEqual(["move", []]);
  put.mockRejectedValue(new TidemarkError("STORE_READ_ONLY", "Read-only."));
  expect((await recent(session, "2025-03-05")).sections[0].summary).toBe(sections[0].summary);
});

it("leaves nothing behind of a session that is deleted meanwhile", async () => {
  const summarizer = async () => engine.delete({ id: "move" }).then(() => "The budget rose (#9).");
  const { engine, session, written } = await watched({ summarizers: [summarizer], rollups: { summarize: true } });
  await recent(session, "2025-03-05");
  expect(written()).toEqual([]);
});

it("has a summarizer write once, and falls back to the brief", async () => {
  const summarizer = vi
    .fn()
    .mockRejectedValueOnce(new Error("overloaded"))
    .mockResolvedValue("Budget up (#9), see (#2).");
  const { session } = await moving({ summarizers: [summarizer], rollups: { summarize: true } });
  const failed = await recent(session, "2025-03");
  expect([failed.sections[1].method, failed.note]).toEqual(["brief", expect.stringContaining("overloaded")]);
  for (const _ of [1, 2]) {
    const [section] = (await recent(session, "2025-03-05")).sections;
    expect(section).toMatchObject({ method: "auxiliary", summary: "Budget up (#9), see (no. 2)." });
  }
  expect(summarizer.mock.calls.map(([prompt]) => prompt.includes("3500 euros"))).toEqual([false, true]);
});

it("covers all of the owner's conversations in pages, and no one else's", async () => {
  const { engine, session, say, clock } = await moving();
  for (let day = 10; day < 22; day++) await say(`2025-03-${day}T10:00:00Z`, user(`Packed shelf ${day}.`));
  await engine.session("work", { title: "Work" }).record(chat("The release is on 4 April."));
  await engine.session("work", { owner: "bob" }).record(chat("Bob's secret."));
  clock.now = Date.parse("2025-04-02T10:00:00Z");
  const replies = await pages(session, "lcm_recent", { period: "last month", scope: "all", limit: 2 });
  expect(replies.map(outline)).toEqual([
    ["2025-03-24 to 2025-03-30: #13–#14", "2025-03-17 to 2025-03-23: #22–#26"],
    ["2025-03-17 to 2025-03-23: #1", "2025-03-10 to 2025-03-16: #15–#21"],
    ["2025-03-03 to 2025-03-09: #5–#12"],
  ]);
  expect(replies[1].sections[0]).toMatchObject({ session_id: "work", title: "Work" });
  expect(JSON.stringify(replies)).not.toContain("secret");
});

it("does not report what a recall tool brought back as the day's news", async () => {
  const { session, say } = await moving();
  const result = "Error: the deposit of 1850 was in deposit_2025.pdf";
  await say("2025-04-01T10:00:00Z", user("Find the lease."), ...exchange("c5", "lcm_grep", { query: "lease" }, result));
  expect((await recent(session, "today")).sections[0].summary).not.toMatch(/deposit|lcm_grep/);
});

it("says where to look when a period is empty, and refuses an unknown zone", async () => {
  const { session } = await moving();
  expect((await recent(session, "yesterday")).note).toContain("2025-03-30T12:00:00+02:00");
  expect((await recent(session, "whenever")).error).toContain('"last month"');
  await expect(open({ timeZone: "Europe/Leipzig" })).rejects.toMatchObject({
    code: "INVALID_OPTION",
    message: expect.stringContaining("timeZone"),
  });
});

it("files imported messages under their own timestamps", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const lines = ["2024-10-26T21:30:00Z", "2024-10-26T22:30:00Z", "2024-10-27T22:30:00Z"].map((timestamp, index) => ({
    type: "user",
    uuid: `u${index}`,
    parentUuid: index > 0 ? `u${index - 1}` : null,
    sessionId: "old",
    timestamp,
    message: user(`Please rename report_${index}.csv.`),
  }));
  writeFileSync(join(folder, "old.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  const options = { store: lastingStore(), owner: "ada", timeZone: "Europe/Berlin" };
  await importHistory(folder, options);
  const reply = await recent((await open(options)).session("new"), "im Oktober", { scope: "all" });
  expect(outline(reply)).toEqual(["2024-10-27: #2–#3", "2024-10-26: #1"]);
});
