import { expect, test, vi } from "vitest";
import { call, filler, open } from "./tools/support.js";

// As in a page that has gone offline.
vi.mock("../../src/on-demand.js", () => Promise.reject(new Error("Failed to fetch")));

const compact = async (options) => {
  const session = (await open({ tools: "default", ...options })).session("s");
  return { session, turn: await session.compact(filler(125)) };
};

test("a default engine compacts and recalls without it", async () => {
  const { session, turn } = await compact({});
  expect(turn).toMatchObject({ compaction: { method: "brief" }, warnings: [] });
  expect((await call(session, "lcm_grep", { query: "shelf 7" })).results[0].store_id).toBe("#8");
  expect((await call(session, "lcm_expand", { store_id: 8 })).content).toContain("shelf 7");
  expect((await call(session, "session_search", { query: "shelf 7" })).results[0].store_id).toBe("#8");
});

test.each([
  [{ strategy: "auxiliary", summarizers: [async () => "Crates were counted."] }, "SUMMARY_FALLBACK"],
  [{ checkpoint: { sink: "store" } }, "CHECKPOINT_FAILED"],
])("if it cannot be loaded for %j, the brief is used, with the warning %s", async (options, code) => {
  expect((await compact(options)).turn).toMatchObject({ compaction: { method: "brief" }, warnings: [{ code }] });
});

test("if it cannot be loaded for a required checkpoint, nothing is compacted", async () => {
  await expect(compact({ checkpoint: { sink: "store", required: true } })).rejects.toMatchObject({
    code: "BLOCKED_MISSING_PREREQUISITE",
  });
});
