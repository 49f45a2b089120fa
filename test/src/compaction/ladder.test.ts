import { afterEach, describe, expect, it, vi } from "vitest";
import { estimateTokens } from "../../../core/fill/estimate-tokens.js";
import { createEngine } from "../../../src/entries/index.js";
import { codesOf, conversation, HANDOFF, never, open, summaryOf } from "./conversation.js";

const auxiliary = (summarizers, options = {}) => open({ strategy: "auxiliary", summarizers, ...options });
const broken = async () => {
  throw new Error("quota exceeded for sk-proj-1234567890abcdefghijKLMN");
};

afterEach(() => vi.useRealTimers());

describe("the ladder", () => {
  it("asks no model under the default strategy", async () => {
    const spy = vi.fn(broken);
    const turn = await (await open({ summarizers: [spy] })).compact(conversation(20), { resend: spy });
    expect(Object.keys(turn.compaction).sort()).toEqual(["method", "tokensAfter", "tokensBefore"]);
    expect(spy).not.toHaveBeenCalled();
  });

  it("goes from warm through each summarizer, detailed then terse, and says why", async () => {
    const terseOnly = async (prompt) =>
      prompt.includes("terse") ? "Jobs were read." : { text: "J", finish: "length" };
    const session = await open({ strategy: "warm", summarizers: [broken, terseOnly] });
    const turn = await session.compact(conversation(20), { resend: broken });
    expect(turn.compaction).toMatchObject({
      method: "auxiliary",
      summarizer: 1,
      fallbacks: [
        { method: "warm", code: "REQUEST_FAILED" },
        { summarizer: 0, code: "REQUEST_FAILED" },
        { summarizer: 0, code: "REQUEST_FAILED" },
        { summarizer: 1, code: "CUT_OFF" },
      ],
    });
    expect(turn.warnings[0].message).toContain("quota exceeded for [REDACTED");
    expect(summaryOf(turn)).toContain("Jobs were read.");
    expect(summaryOf(turn)).not.toContain("quota");
  });

  it("says so when there are no summarizers", async () => {
    const turn = await (await auxiliary([])).compact(conversation(20));
    expect([turn.compaction.method, codesOf(turn)]).toEqual(["brief", ["NOT_CONFIGURED"]]);
  });

  it("shows summarizers every word of an oversized message, in bounded prompts", async () => {
    const words = Array.from({ length: 3000 }, (_, index) => `w${index}`);
    const history = conversation(10).with(3, { role: "tool", tool_call_id: "c1", content: words.join(" ") });
    const spy = vi.fn(async () => "Noted.");
    const turn = await (await auxiliary([spy], { graph: { leafTokens: 1000 } })).compact(history);
    const prompts = spy.mock.calls.map(([prompt]) => prompt);
    expect(turn.compaction.method).toBe("auxiliary");
    expect(prompts.join("\n").match(/\bw\d+\b/g)).toEqual(words);
    expect(Math.max(...prompts.map(estimateTokens))).toBeLessThan(1600);
  });

  it("keeps each call in the leaf of its result", async () => {
    const spy = vi.fn(async () => "Noted.");
    await (await auxiliary([spy], { graph: { leafTokens: 500 } })).compact(conversation(30));
    const firstRoles = spy.mock.calls.map(([prompt]) => prompt.match(/^\[#\d+ (\w+)/m)?.[1]).filter(Boolean);
    expect(firstRoles.length).toBeGreaterThan(3);
    expect(firstRoles).not.toContain("tool");
  });

  it("condenses what the summarizers wrote, and asks for nothing twice", async () => {
    let written = 0;
    const write = async () => `Account ${++written}.`;
    const second = vi.fn(write);
    const first = () => (written < 2 ? write() : broken());
    const session = await auxiliary([first, second], { graph: { leafTokens: 1000, fanIn: 3 } });
    await session.compact(conversation(20));
    expect(second.mock.calls[0][0]).not.toContain("job_1.");
    expect(second.mock.calls[1][0]).toMatch(/Account 1\.[\s\S]*Account 2\.[\s\S]*Account 3\./);
  });

  it("leaves a compaction that needs too many requests to the brief", async () => {
    const session = await auxiliary([broken], { graph: { leafTokens: 100 }, ladder: { maxRequests: 5 } });
    expect(codesOf(await session.compact(conversation(20)))).toEqual(["TOO_LARGE"]);
  });

  it("times out a function that ignores its signal, once, and leaves no timer", async () => {
    const hung = vi.fn(never);
    const session = await auxiliary([hung, async () => "Jobs were read."]);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const pending = session.compact(conversation(20));
    await vi.waitFor(() => expect(hung).toHaveBeenCalled());
    await vi.advanceTimersByTimeAsync(120_000);
    expect(codesOf(await pending)).toEqual(["TIMEOUT"]);
    expect(hung.mock.calls[0][1].aborted).toBe(true);
    expect(vi.getTimerCount()).toBe(0);
  });

  it("opens a rung's breaker for one engine, and closes it by that engine's clock", async () => {
    let now = 0;
    let chats = 0;
    const options = { contextWindow: 32_000, strategy: "warm", summarizers: [async () => "Read."], now: () => now };
    const [engine, other] = [await createEngine(options), await createEngine(options)];
    const compact = (resend, on = engine) => on.session(`chat-${chats++}`).compact(conversation(20), { resend });
    const working = async () => HANDOFF;

    await compact(broken);
    await compact(broken);
    const paused = await compact(working);
    expect([paused.compaction.method, codesOf(paused)]).toEqual(["auxiliary", ["BREAKER_OPEN"]]);
    expect((await compact(working, other)).compaction.method).toBe("warm");
    now += 300_000;
    expect(codesOf(await compact(broken))).toEqual(["REQUEST_FAILED"]);
    expect(codesOf(await compact(working))).toEqual(["BREAKER_OPEN"]);
    now += 300_000;
    await compact(working);
    await compact(broken);
    expect((await compact(working)).compaction.method).toBe("warm");
  });

  it("holds up no other session while a summary is slow", async () => {
    const engine = await createEngine({ contextWindow: 32_000, strategy: "warm" });
    let answer = null;
    const slow = engine.session("slow").compact(conversation(20), {
      resend: () =>
        new Promise((resolve) => {
          answer = resolve;
        }),
    });
    await vi.waitFor(() => expect(answer).not.toBeNull());
    const quick = await engine.session("quick").compact(conversation(20), { resend: async () => HANDOFF });
    expect(quick.compaction.method).toBe("warm");
    answer(HANDOFF);
    expect((await slow).compaction.method).toBe("warm");
  });
});
