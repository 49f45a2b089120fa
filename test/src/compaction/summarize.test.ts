import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { estimateTokens } from "../../../core/fill/estimate-tokens.js";
import { toIds } from "../../../core/transcript/ranges.js";
import { engineOn, sessionContext } from "../../../src/engine/create-engine.js";
import { openRuntime } from "../../../src/engine/runtime.js";
import { conversation, HANDOFF, never, summaryOf } from "./conversation.js";

async function inspectable(options) {
  const runtime = await openRuntime(options);
  const { archive } = sessionContext(runtime, "chat");
  const nodes = () => archive.summaries("chat", 1, Number.MAX_SAFE_INTEGER);
  return { session: engineOn(runtime).session("chat"), nodes };
}

/** The messages at the leaves below the nodes that a view names, checking each node's lineage on the way. */
function reachable(turn, nodes) {
  const below = (node) => {
    if (node.children.length === 0) return toIds(node.messages);
    const children = node.children.map((id) => nodes[id - 1]);
    const ids = children.flatMap(below);
    expect(String(toIds(node.messages))).toBe(String(ids));
    expect(node.sourceTokens).toBe(children.reduce((sum, child) => sum + child.sourceTokens, 0));
    expect([node.earliestAt, node.latestAt]).toEqual([children[0].earliestAt, children.at(-1).latestAt]);
    return ids;
  };
  const index = /^Archive: node.*/m.exec(summaryOf(turn))?.[0] ?? "";
  return [...index.matchAll(/node (\d+)/g)].flatMap(([, id]) => below(nodes[id - 1]));
}

/** Every message after the system prompt is either reachable or in the view, in order. */
function expectNothingLost(turn, history, nodes) {
  const ids = reachable(turn, nodes);
  expect(ids.every((id, index) => id === index + 2)).toBe(true);
  const rest = history.slice(ids.length + 1);
  expect(turn.messages.slice(turn.messages.length - rest.length)).toEqual(rest);
}

describe("the summary graph", () => {
  it("reaches every message that left the view, under every strategy and within the budget", async () => {
    const settings = fc.record({
      strategy: fc.constantFrom("brief", "warm", "auxiliary"),
      graph: fc.record({
        leafTokens: fc.integer({ min: 200, max: 3000 }),
        fanIn: fc.integer({ min: 2, max: 4 }),
        maxDepth: fc.integer({ min: 1, max: 3 }),
      }),
      compaction: fc.record({ summaryTokens: fc.integer({ min: 150, max: 1500 }) }),
      countTokens: fc.constantFrom(estimateTokens, (text) => Math.ceil(text.length / 3)),
    });
    const step = fc.record({ rounds: fc.integer({ min: 3, max: 12 }), works: fc.boolean(), padding: fc.nat(150) });
    const methods = new Set();
    await fc.assert(
      fc.asyncProperty(settings, fc.array(step, { minLength: 1, maxLength: 5 }), async (options, steps) => {
        let reply = "";
        const model = async () => reply;
        const ladder = { breakerCooldownMs: 0 };
        const { session, nodes } = await inspectable({
          ...options,
          contextWindow: 16_000,
          summarizers: [model],
          ladder,
        });
        let total = 0;
        for (const { rounds, works, padding } of steps) {
          total += rounds;
          reply = works ? HANDOFF + " more".repeat(padding) : "";
          const history = conversation(total);
          const turn = await session.compact(history, { resend: model });
          expectNothingLost(turn, history, await nodes());
          if (!turn.compaction) continue;
          methods.add(turn.compaction.method);
          const [framed] = /^[\s\S]*\[End of summary\]/.exec(summaryOf(turn));
          expect(options.countTokens(framed)).toBeLessThanOrEqual(options.compaction.summaryTokens);
        }
      }),
      { numRuns: 25 },
    );
    expect([...methods].sort()).toEqual(["auxiliary", "brief", "warm"]);
  });

  it("keeps the view bounded over 100,000 messages", { timeout: 300_000 }, async () => {
    const { session, nodes } = await inspectable({
      contextWindow: 8000,
      graph: { leafTokens: 8000 },
      compaction: { summaryTokens: 300 },
    });
    let turn = { messages: [] };
    for (let sent = 0; sent < 100_000; sent += 5000) {
      const batch = Array.from({ length: 5000 }, (_, index) => ({
        role: index % 2 === 0 ? "user" : "assistant",
        content: `m${sent + index}`,
      }));
      turn = await session.prepare([...turn.messages, ...batch]);
      expect(turn.fill.tokens).toBeLessThan(2000);
    }
    const all = await nodes();
    expect(Math.max(...all.map(({ depth }) => depth))).toBe(3);
    expect(reachable(turn, all).length).toBeGreaterThanOrEqual(100_000 - 32);
  });
});

describe("a compaction whose steps fail, hang or abort", () => {
  beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
  afterEach(() => vi.useRealTimers());

  const FAULTS = {
    works: (work) => work(),
    rejects: () => Promise.reject(new Error("outage")),
    throws: () => {
      throw new Error("outage");
    },
    hangs: () => {
      queueMicrotask(() => vi.advanceTimersToNextTimer());
      return never();
    },
    aborts: (_, controller) => {
      controller.abort();
      return never();
    },
    "aborts and answers": (work, controller) => {
      controller.abort();
      return work();
    },
  };

  /** Compacts a second time, while call `n` to a model or the sink meets `faults[n]`. Resolves to the number of calls. */
  async function compactWith(faults, checkpoint = undefined) {
    const controller = new AbortController();
    let script = [];
    let calls = 0;
    const step = (work) => FAULTS[script[calls++] ?? "works"](work, controller);
    const model = () => step(async () => HANDOFF);
    const blocks = new Map();
    const sink = {
      put: ({ title, content }) => step(async () => blocks.set(title, content) && title),
      get: (id) => step(async () => blocks.get(id)),
      find: ({ title }) => step(async () => (blocks.has(title) ? title : undefined)),
    };
    const { session, nodes } = await inspectable({
      checkpoint: checkpoint && { ...checkpoint, sink },
      contextWindow: 16_000,
      strategy: "warm",
      summarizers: [model, model],
      graph: { leafTokens: 2000, fanIn: 2 },
    });
    await session.compact(conversation(8), { resend: model });
    const history = conversation(20);
    const before = { view: (await session.prepare(history)).messages, nodes: await nodes() };

    [script, calls] = [faults, 0];
    const outcome = await session
      .compact(history, { resend: model, signal: controller.signal })
      .catch((error) => error);
    const after = await session.prepare(history);
    if (controller.signal.aborted) {
      expect(outcome.code).toBe("ABORTED");
      expect({ view: after.messages, nodes: await nodes() }).toEqual(before);
    } else if (outcome instanceof Error) {
      expect([outcome.code, checkpoint.required]).toEqual(["BLOCKED_MISSING_PREREQUISITE", true]);
      expect({ view: after.messages, nodes: await nodes() }).toEqual(before);
    } else {
      expect(outcome.compaction.tokensAfter).toBeLessThan(outcome.compaction.tokensBefore);
      expect(outcome.warnings).toHaveLength(faults.slice(0, calls).filter((fault) => fault !== "works").length);
      expect(after.messages).toEqual(outcome.messages);
    }
    expectNothingLost(after, history, await nodes());
    expect(JSON.stringify([after.messages, await nodes()])).not.toContain("outage");
    expect(await session.read(5)).toEqual(history[4]);
    expect(vi.getTimerCount()).toBe(0);
    return calls;
  }

  it.each(Object.keys(FAULTS).slice(1))("keeps its promises when each step in turn %s", async (fault) => {
    let at = 0;
    while ((await compactWith([...Array(at).fill("rejects"), fault])) > at) at++;
    expect(at).toBe(5);
  });

  it.each(["rejects", "hangs", "aborts"])("keeps them when any one call, to the sink or a model, %s", async (fault) => {
    for (const required of [false, true]) {
      const calls = await compactWith([], { required });
      expect(calls).toBeGreaterThanOrEqual(4);
      for (let at = 0; at < calls; at++) await compactWith([...Array(at).fill("works"), fault], { required });
    }
  });

  it("keeps them under any mix of faults", async () => {
    const checkpoint = fc.constantFrom(undefined, { required: false }, { required: true });
    const fault = fc.oneof(fc.constantFrom("works", "rejects"), fc.constantFrom(...Object.keys(FAULTS)));
    await fc.assert(
      fc.asyncProperty(fc.array(fault, { minLength: 12, maxLength: 12 }), checkpoint, async (faults, settings) => {
        await compactWith(faults, settings);
      }),
      { numRuns: 25 },
    );
  });
});
