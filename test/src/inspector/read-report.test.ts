import * as fc from "fast-check";
import { expect, test } from "vitest";
import { engineOn, sessionContext } from "../../../src/engine/create-engine.js";
import { openRuntime } from "../../../src/engine/runtime.js";
import { messageSearch } from "../../../src/inspector/message-search.js";
import { readReport } from "../../../src/inspector/read-report.js";
import { extentOf, nodeLanes } from "../../../src/inspector/view/node-lanes.js";
import { assistant, chat, filler, promptTokens, system, toolLoop, user } from "../../support/messages.js";

async function open(options = {}) {
  const runtime = await openRuntime({ contextWindow: 2_000, ...options });
  const report = () => readReport(sessionContext(runtime, "chat"), { title: "", source: "" });
  return { session: engineOn(runtime).session("chat"), report };
}

test("the log gives back what each turn told the host", async () => {
  const turnSizes = fc.array(fc.record({ words: fc.integer({ min: 20, max: 500 }), isObserved: fc.boolean() }), {
    minLength: 15,
    maxLength: 25,
    size: "max",
  });
  const seen = { compactions: 0, notices: 0 };
  const property = fc.asyncProperty(turnSizes, async (sizes) => {
    const { session, report } = await open();
    const [history, calls, compactions] = [[system("You keep the harbour's ledger.")], [], []];
    for (const [index, { words, isObserved }] of sizes.entries()) {
      history.push(user(`Question ${index}: ${filler(words, index)}`));
      const { messages, fill, notice, compaction } = await session.prepare(history, { tools: filler(100) });
      const counted = promptTokens(messages) + 150;
      if (isObserved) await session.observe({ prompt_tokens: counted });
      if (compaction) compactions.push({ tokensBefore: compaction.tokensBefore, tokensAfter: compaction.tokensAfter });
      calls.push({
        messages: history.length,
        tokens: isObserved ? counted : fill.tokens,
        isCounted: isObserved,
        notice: notice?.level,
        compaction: compaction && compactions.length,
      });
      history.push(assistant(`Answer ${index}.`));
    }
    expect(await report()).toMatchObject({ calls, compactions });
    seen.compactions += compactions.length;
    seen.notices += calls.filter(({ notice }) => notice).length;
  });
  await fc.assert(property, { numRuns: 8 });
  expect(Math.min(seen.compactions, seen.notices)).toBeGreaterThan(4);
});

test("a rewind leaves its messages and summaries in the report, and no two nodes overlap in a lane", async () => {
  const { session, report } = await open({ graph: { leafTokens: 200, fanIn: 2, maxDepth: 2 } });
  await session.prepare(chat(30));
  await session.pin(2);
  await session.prepare([...chat(2), ...chat(30, 40, 100)]);
  const { messages, compactions, nodes } = await report();
  expect(messages.filter(({ isOffBranch }) => isOffBranch).map(({ id }) => id)).toEqual(
    Array.from({ length: 56 }, (_, index) => index + 5),
  );
  expect(messages.filter(({ isPinned }) => isPinned)).toMatchObject([{ id: 2 }]);
  expect(compactions).toMatchObject([{ messages: 60 }, { messages: 120, carried: expect.arrayContaining([2]) }]);

  const lanes = nodeLanes(nodes);
  const cells = nodes.flatMap(({ id, messages: covered, children }) => {
    for (const child of children) expect(lanes[id - 1]).toBeGreaterThan(lanes[child - 1]);
    const [low, high] = extentOf(covered);
    return Array.from({ length: high - low + 1 }, (_, index) => `${lanes[id - 1]} ${low + index}`);
  });
  expect(cells.length).toBeGreaterThan(200);
  expect(new Set(cells).size).toBe(cells.length);
});

test.each(["pilot", "berth cargo manifest", "logs/berth-7.txt", "Question 12", "kraken", ""])(
  "the page's search for %j agrees with the session's",
  async (query) => {
    const { session, report } = await open();
    await session.record([...chat(20, 15), ...toolLoop(20, 30)]);
    const { hits } = await messageSearch((await report()).messages)(query);
    const ids = (found) => found.slice(0, 5).map(({ id }) => id);
    expect(ids(hits)).toEqual(ids(await session.search(query)));
  },
);
