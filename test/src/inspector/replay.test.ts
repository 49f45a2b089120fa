import { expect, test, vi } from "vitest";
import { textOf } from "../../../core/transcript/message.js";
import { replayReport } from "../../../src/inspector/replay.js";
import { splitReferences } from "../../../src/inspector/view/references.js";
import { assistant, chat, filler, system, toolLoop, user } from "../../support/messages.js";

const replayed = (messages, options = {}, timestamps = []) =>
  replayReport({ format: "openai", messages, timestamps }, { title: "", source: "" }, options);

test("there is one call before each reply, and one for a request that awaits its reply", async () => {
  const messages = [system("Hi."), user("a"), user("b"), ...toolLoop(1), assistant("c"), assistant("d"), user("e")];
  const report = await replayed(messages, {}, [undefined, 5_000]);
  expect(report.calls.map((call) => call.messages)).toEqual([3, 5, 8]);
  expect(report.messages.map(({ at }) => at).slice(0, 3)).toEqual([undefined, 5_000, undefined]);
  expect(await replayed([assistant("Only me.")])).toMatchObject({ calls: [], messages: [{ id: 1 }] });
});

test("messages keep their place in the file through compactions, repeats and clipping", async () => {
  const repeats = Array.from({ length: 30 }, () => [user("yes"), assistant(filler(60))]).flat();
  const messages = [...repeats, user("Read it."), ...toolLoop(1, 3_000), ...repeats];
  const report = await replayed(messages, { window: 1_500 });
  expect(report.compactions.length).toBeGreaterThan(2);
  expect(report.messages.map(textOf)).toEqual(messages.map(({ content }) => content ?? expect.stringMatching(/^read/)));
  expect(report.messages.filter(({ isOffBranch }) => isOffBranch)).toEqual([]);
  expect(Math.max(...report.calls.map(({ tokens }) => tokens))).toBeLessThanOrEqual(1_500);
});

test("by default the window is outgrown, with notices on the way; the budget bounds the summaries", async () => {
  const [roomy, tight] = [await replayed(chat(100)), await replayed(chat(100), { budget: 150 })];
  const largest = ({ compactions }) => Math.max(...compactions.map(({ summaryTokens }) => summaryTokens));
  expect(roomy.calls.flatMap(({ notice }) => notice ?? []).slice(0, 4)).toEqual([1, 2, 1, 2]);
  expect(roomy.calls.some(({ isCounted }) => isCounted)).toBe(false);
  expect(largest(roomy)).toBeGreaterThan(300);
  expect(tight.compactions.length).toBeGreaterThan(0);
  expect(largest(tight)).toBeLessThanOrEqual(150);
});

test("settings shape the replay, but it calls no model and writes no checkpoint", async () => {
  const outside = vi.fn();
  const settings = {
    contextWindow: 3_000,
    compaction: { threshold: 0.5 },
    ignoreMessages: ["^Question 3:"],
    strategy: "auxiliary",
    summarizers: [outside],
    checkpoint: { sink: { put: outside } },
    store: { open: outside },
  };
  const report = await replayed(chat(30), { settings });
  expect(report.calls[0]).toMatchObject({ window: 3_000, point: 1_500 });
  expect(report.compactions[0].method).toBe("brief");
  expect(report.messages).toHaveLength(60);
  expect(JSON.stringify(report)).not.toContain("Question 3:");
  expect(outside).not.toHaveBeenCalled();
});

test("a step that rejects ends the replay", async () => {
  const onStep = vi.fn().mockRejectedValue(new Error("enough"));
  await expect(replayed(chat(10), { onStep })).rejects.toThrow("enough");
  expect(onStep).toHaveBeenCalledTimes(1);
});

test.each([
  ["- See PR #3 and node 1 (#4), not (#99) or (#0).", ["message 4"]],
  ["[Summary of messages #2–#9. (#N) names an original.]", ["message 2", "message 9"]],
  ["Archive: node 1 (#2–#5), node 7 (#6)", ["node 1", "message 2", "message 5", "message 6"]],
])("the references in %j", (line, expected) => {
  const pieces = splitReferences(line, { messages: Array(10).fill({}), nodes: [{}] });
  expect(pieces.flatMap(({ target }) => (target ? `${target.kind} ${target.id}` : []))).toEqual(expected);
  expect(pieces.map(({ text }) => text).join("")).toBe(line);
});
