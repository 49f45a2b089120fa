import { describe, expect, test } from "vitest";
import { createEngine, TidemarkError } from "../../src/entries/index.js";
import { lastingStore, openSession, readAll } from "../support/engines.js";
import {
  assistant,
  calling,
  chat,
  filler,
  promptTokens,
  result,
  system,
  toolLoop,
  user,
  wireText,
} from "../support/messages.js";

const textOfView = ({ messages }) => messages.map(wireText).join("\n");

describe("compaction", () => {
  test("starts at 75% of a small window, after the reserved output", async () => {
    const { session } = await openSession({ contextWindow: 10_000, maxOutputTokens: 2_000 });
    const history = [...chat(30), user("Next?")];
    await session.prepare(history);
    await session.observe({ prompt_tokens: 5_999 });
    expect((await session.prepare(history)).compaction).toBeUndefined();
    await session.observe({ prompt_tokens: 6_000 });
    expect((await session.prepare(history)).compaction).toMatchObject({ method: "brief", tokensBefore: 6_000 });
  });

  test("leaves at most 32 messages in the tail, and fewer if they are large", async () => {
    const tailOf = async (history) =>
      (await (await openSession({ contextWindow: 100_000 })).session.compact(history)).messages;
    const history = [...chat(100), user("Next?")];
    expect((await tailOf(history)).slice(1)).toEqual(history.slice(-32));
    expect(promptTokens((await tailOf([user("Go."), ...toolLoop(30, 2_000)])).slice(1))).toBeLessThan(20_000);
  });

  test("reaches onEvent with what the turn returns, even if the listener throws", async () => {
    const events = [];
    const onEvent = (event) => {
      events.push(event);
      throw new Error("listener");
    };
    const { session } = await openSession({ onEvent }, { owner: "ann" });
    const turn = await session.prepare([...chat(40), user(filler(9_000))]);
    const from = { sessionId: "chat", owner: "ann" };
    expect(turn.warnings).toMatchObject([{ code: "MESSAGE_CLIPPED" }]);
    expect(events).toEqual([
      { type: "compaction", ...from, ...turn.compaction },
      { type: "warning", ...from, ...turn.warnings[0] },
    ]);
  });

  test("of a short chat says that there was nothing to do", async () => {
    const { session } = await openSession();
    const history = [user("Hi."), assistant("Hello."), user("Bye.")];
    expect(await session.compact(history)).toMatchObject({
      messages: history,
      compaction: undefined,
      warnings: [{ code: "NOTHING_TO_COMPACT" }],
    });
  });

  test("switched off leaves the input as it is, a sliding window too", async () => {
    const { session } = await openSession({ contextWindow: 1_000, compaction: { enabled: false } });
    const history = chat(30);
    expect((await session.prepare(history)).messages).toEqual(history);
    const window = [...history.slice(-4), user("More?")];
    expect((await session.prepare(window)).messages).toEqual(window);
    expect(await readAll(session)).toEqual([...history, user("More?")]);
  });

  test("follows a window that shrinks mid-chat", async () => {
    const { session } = await openSession({ contextWindow: 16_000 });
    const history = [user(filler(3_000)), ...toolLoop(100)];
    expect((await session.prepare(history)).compaction).toBeDefined();
    expect(promptTokens((await session.prepare(history, { contextWindow: 1_500 })).messages)).toBeLessThan(1_500);
  });

  test("shows a clipped message whole again in a much larger window", async () => {
    const { session } = await openSession();
    const history = [user(filler(6_000))];
    expect((await session.prepare(history)).messages).not.toEqual(history);
    expect((await session.prepare(history, { contextWindow: 100_000 })).messages).toEqual(history);
  });

  test("does not rely on a count that stands still while the chat grows", async () => {
    for (const prompt_tokens of [1_000, 2_500]) {
      const { session } = await openSession();
      for (let turns = 1; turns < 60; turns++) {
        expect(promptTokens((await session.prepare(chat(turns).slice(0, -1))).messages)).toBeLessThan(4_000);
        await session.observe({ prompt_tokens });
      }
    }
  });

  test("keeps a system message from the middle of the chat, once", async () => {
    const { session } = await openSession();
    const rule = system("From now on, answer in French.");
    const first = await session.prepare([...chat(1), rule, ...chat(2, 40, 1), rule, ...chat(40, 40, 3), user("Next?")]);
    const second = await session.compact([...first.messages, assistant("Oui."), ...chat(20, 40, 50)]);
    expect(second.messages[0].content.match(/still applies \(#\d+\):\n.*/g)).toEqual([
      `still applies (#8):\n${rule.content}`,
    ]);
  });

  test("clips a result made of many small blocks", async () => {
    const { session } = await openSession();
    const [call, answer] = toolLoop(1);
    const blocks = Array.from({ length: 300 }, (_, seed) => ({ type: "text", text: filler(30, seed) }));
    const { messages } = await session.prepare([user("Go."), call, { ...answer, content: blocks }]);
    expect(messages[2].content).toEqual([{ type: "text", text: expect.stringContaining("archived in (#3)") }]);
  });

  test("with an exact counter, leaves a request that takes 90% of the window as it is", async () => {
    const { session } = await openSession({ contextWindow: 10_000, countTokens: (text) => text.length });
    const history = [user("a".repeat(9_000))];
    expect((await session.prepare(history)).messages).toEqual(history);
  });

  test("counts with the user's counter", async () => {
    const { session } = await openSession({ contextWindow: 8_000, countTokens: (text) => text.length });
    expect((await session.prepare([user("12345")])).fill).toMatchObject({ tokens: 9, measured: false });
    const turn = await session.prepare([user("12345"), ...toolLoop(20), ...toolLoop(1, 5_000, 20)]);
    expect(textOfView(turn).length).toBeLessThan(8_000);
  });

  test("summarises a group of calls that is too large even when clipped", async () => {
    const { session } = await openSession({ contextWindow: 2_000 });
    const steps = toolLoop(200, 30);
    const calls = { ...steps[0], tool_calls: steps.flatMap((message) => message.tool_calls ?? []) };
    const history = [user("Read all logs."), calls, ...steps.filter(({ role }) => role === "tool")];
    const turn = await session.prepare(history);
    expect(turn.messages).toHaveLength(1);
    expect(turn.warnings).toMatchObject([{ code: "NO_ROOM_TO_KEEP" }]);
    expect(textOfView(turn)).toContain("Read all logs.");
    expect((await session.prepare([...turn.messages, assistant("Done."), user("Thanks.")])).messages).toHaveLength(3);
    expect(await readAll(session)).toHaveLength(history.length + 2);
  });

  test("summarises the newest calls before it would clip a short request", async () => {
    const request = user(`Audit the berths. ${filler(100)}`);
    for (let count = 40; count <= 80; count += 5) {
      const ids = Array.from({ length: count }, (_, index) => `call_${index}`);
      const calls = calling(...ids.map((id) => [id, "read_file", { path: `${id}.txt` }]));
      const { session } = await openSession();
      const turn = await session.prepare([request, calls, ...ids.map((id) => result(id, filler(300)))]);
      expect(textOfView(turn), `${count} calls`).toContain(request.content);
    }
  });

  test("keeps the request when a harness adds plain text to each tool result", async () => {
    const { session } = await openSession();
    const request = `Refactor the mooring planner. ${filler(120)}`;
    const steps = Array.from({ length: 30 }, (_, step) => [
      assistant([{ type: "tool_use", id: `call_${step}`, name: "look", input: {} }]),
      user([
        { type: "tool_result", tool_use_id: `call_${step}`, content: filler(300, step) },
        { type: "text", text: `[Step ${step} of 30]` },
      ]),
    ]);
    const turn = await session.prepare([...chat(3), user(request), ...steps.flat()], { format: "anthropic" });
    expect(turn.compaction).toBeDefined();
    expect(textOfView(turn)).toContain(request);
  });

  test("keeps warning while the provider's count is past the window", async () => {
    const { session } = await openSession();
    for (let turns = 1; turns <= 4; turns++) {
      const { warnings } = await session.prepare(chat(turns, 2).slice(0, 2 * turns - 1));
      if (turns > 1) expect(warnings).toMatchObject([{ code: "NOTHING_TO_COMPACT" }]);
      await session.observe({ prompt_tokens: 9_000 + 10 * turns });
    }
  });

  test("blames the window, not the prompt, if no summary could fit it", async () => {
    const { session } = await openSession({ contextWindow: 50 });
    await expect(session.prepare([...chat(3), user("Next?")])).rejects.toMatchObject({ code: "CONTEXT_OVERFLOW" });
  });

  test("still holds the first instruction after twenty rounds", async () => {
    const { session } = await openSession({ contextWindow: 6_000 });
    let history = [user("Always quote prices in Danish kroner."), assistant("I will.")];
    for (let round = 0; round < 20; round++) {
      const turn = await session.compact([...history, ...chat(12, 40, round * 12), user("Next?")]);
      expect(turn.compaction.tokensAfter).toBeLessThan(2_500);
      history = [...turn.messages, assistant("Next.")];
    }
    expect(history[0].content).toMatch(/Always quote prices in Danish kroner.*\(#1\)/);
  });
});

describe("identity", () => {
  test("ignores key order, cache markers and the spelling of a lone text block", async () => {
    const { session } = await openSession();
    await session.prepare([user("Hi."), { ...assistant("Hello."), refusal: null }], { format: "anthropic" });
    const marked = { content: [{ type: "text", text: "Hi.", cache_control: { type: "ephemeral" } }], role: "user" };
    const turn = await session.prepare([marked, assistant("Hello.")], { format: "anthropic" });
    expect(turn.messages[0]).toBe(marked);
    expect(await readAll(session)).toHaveLength(2);
  });

  test("notices a message that the host changed in place", async () => {
    const { session } = await openSession();
    const history = [user("Hi."), assistant("Hel")];
    await session.record(history);
    history[1].content = "Hello.";
    await session.record(history);
    expect(await readAll(session)).toEqual([user("Hi."), assistant("Hel"), assistant("Hello.")]);
  });

  test("a changed system prompt is one new message, and keeps the summary", async () => {
    const { session } = await openSession();
    const history = [...chat(40), user("Next?")];
    const first = await session.prepare([system("It is Monday."), ...history]);
    const second = await session.prepare([system("It is Tuesday."), ...history]);
    expect(second.compaction).toBeUndefined();
    expect(second.messages).toEqual([system("It is Tuesday."), ...first.messages.slice(1)]);
    expect(await readAll(session)).toHaveLength(history.length + 2);
  });

  test("an unrelated history has no summary and no usage, and the old branch gets both its summary and numbers back", async () => {
    const { session } = await openSession();
    const history = [...chat(40), user("Next?")];
    const first = await session.prepare(history);
    await session.observe({ prompt_tokens: 1_500 });
    expect(await session.prepare([user("Next topic.")])).toMatchObject({
      messages: [user("Next topic.")],
      fill: { measured: false },
    });
    expect(await session.prepare(history)).toMatchObject({ messages: first.messages, compaction: undefined });
    expect(await readAll(session)).toHaveLength(history.length + 1);
  });

  test("a branch that is returned to has no thinking that was signed for another prefix", async () => {
    const { session } = await openSession();
    const thought = (text) =>
      assistant([
        { type: "thinking", thinking: "Hm.", signature: text },
        { type: "text", text },
      ]);
    const history = [user("a"), thought("1"), user("b"), thought("2"), user("c"), thought("3"), user("d")];
    const other = [...history.slice(0, 4), user("other c")];
    const inputs = [history, other, [...history.slice(0, 2), user("other b")], other, history.slice(0, 3)];
    for (const input of inputs) await session.prepare(input, { format: "anthropic" });
    const { messages } = await session.prepare(history, { format: "anthropic" });
    const changed = messages.findIndex((message, index) => message !== history[index]);
    expect(changed).toBe(3);
    expect(JSON.stringify(messages.slice(changed))).not.toContain("signature");
  });

  test("a sliding window may regenerate its last reply", async () => {
    const { session } = await openSession();
    const history = chat(6, 5);
    await session.record(history);
    const turn = await session.prepare([...history.slice(-4, -1), assistant("Another answer."), user("Better.")]);
    expect(turn.messages).toEqual([...history.slice(0, -1), assistant("Another answer."), user("Better.")]);
  });

  const edit = (history, at) => history.with(at, { ...history[at], content: "Edited." });
  const story = chat(11, 5);
  const growing = (input) => Array.from({ length: 11 }, (_, turn) => input(story.slice(0, 2 * turn + 1)));

  test.each([
    [
      "returns to an edited branch",
      [story, edit(story, 3), [...story.slice(0, 2), user("Other.")], edit(story, 3)],
      24,
    ],
    ["returns to a branch with an edit", [story, story.slice(0, 5), edit(story, 7)], 23],
    ["keeps the first message and the last four", growing((past) => [past[0], ...past.slice(1).slice(-4)]), 21],
    ["keeps the first message and the last three", growing((past) => [past[0], ...past.slice(1).slice(-3)]), 21],
    ["ends every request with the same reminder", growing((past) => [...past, system("Be brief.")]), 22],
  ])("nothing is stored twice if the host %s", async (_, inputs, count) => {
    const { session } = await openSession();
    for (const input of inputs) expect((await session.prepare(input)).messages).toEqual(input);
    expect(await readAll(session)).toHaveLength(count);
  });

  test.each([0, 1, 2, 3, 4, 5])("an edit at position %i of a sliding window is one new message", async (at) => {
    const { session } = await openSession();
    await session.prepare(story.slice(0, 18));
    await session.prepare(story.slice(12, 20));
    const edited = edit(story, 14 + at);
    expect((await session.prepare(edited.slice(14))).messages).toEqual(edited);
    expect(await readAll(session)).toHaveLength(23);
  });

  test("a summary is recognised wherever the host puts it", async () => {
    const { session } = await openSession();
    const { messages } = await session.prepare([...chat(40), user("Next?")]);
    await session.prepare([user("Today is Friday."), ...messages, assistant("Done.")]);
    expect((await readAll(session)).slice(81)).toEqual([user("Today is Friday."), assistant("Done.")]);
  });

  test("context that the host adds to each last message costs neither the measurement nor repeats a notice", async () => {
    const { session } = await openSession();
    const levels = [];
    for (let turns = 1; turns < 28; turns++) {
      const past = chat(turns).slice(0, -1);
      const turn = await session.prepare(past.with(-1, user(`Context ${turns}. ${past.at(-1).content}`)));
      if (turn.compaction) break;
      expect(turn.fill.measured).toBe(turns > 2);
      levels.push(...(turn.notice ? [turn.notice.level] : []));
      await session.observe({ prompt_tokens: promptTokens(turn.messages) });
    }
    expect(levels).toEqual([1, 2]);
  });

  test("a warm handoff that tells of an abandoned branch leaves the view", async () => {
    const { session } = await openSession({ contextWindow: 50_000, strategy: "warm" });
    const history = [...chat(40), user("Next?")];
    const sections = ["Goal", "User instructions", "Current state", "Key facts", "Next step"];
    const resend = async () => sections.map((heading) => `## ${heading}\nWe chose pier_nine.`).join("\n");
    expect(textOfView(await session.compact(history, { resend }))).toContain("pier_nine");
    expect(textOfView(await session.prepare(history.with(-1, user("And then?"))))).toContain("pier_nine");
    expect(textOfView(await session.prepare([...history.slice(0, -5), user("Back.")]))).not.toContain("pier_nine");
  });

  test("a host that clears old tool results adds only those", async () => {
    const { session } = await openSession({ contextWindow: 50_000 });
    const history = [user("Go."), ...toolLoop(10)];
    await session.prepare(history);
    await session.prepare(
      history.map((message, index) =>
        message.role === "tool" && index < 14 ? { ...message, content: "[cleared]" } : message,
      ),
    );
    expect(await readAll(session)).toHaveLength(history.length + 6);
  });
});

describe("concurrency", () => {
  test("calls on one session and on many keep their order", async () => {
    const { engine } = await openSession();
    const history = chat(30);
    const ids = ["a", "b", "c"];
    await Promise.all(
      history.flatMap((_, index) => ids.map((id) => engine.session(id).prepare(history.slice(0, index + 1)))),
    );
    for (const id of ids) expect(await readAll(engine.session(id))).toEqual(history);
  });

  test("two engines on one store neither lose nor double a message", async () => {
    const store = lastingStore();
    const sessions = [(await openSession({ store })).session, (await openSession({ store })).session];
    const history = chat(30);
    for (let length = 1; length <= history.length; length++)
      await Promise.all(sessions.map((session) => session.prepare(history.slice(0, length))));
    expect(await readAll(sessions[0])).toEqual(history);
  });

  test("a resend may observe its own usage", async () => {
    const { session } = await openSession({ contextWindow: 50_000, strategy: "warm" });
    const resend = () => session.observe({ prompt_tokens: 2_000 }).then(() => "Not a handoff.");
    const { compaction } = await session.compact(chat(40), { resend });
    expect(compaction.fallbacks).toMatchObject([{ code: "NO_HEADINGS" }]);
  });

  test("close waits for a turn under way, then refuses more", async () => {
    const store = lastingStore();
    const { engine, session } = await openSession({ store });
    const turn = session.prepare([user("Hi.")]);
    await engine.close();
    await turn;
    for (const call of [
      () => session.prepare([]),
      () => session.read(1),
      () => session.search("hi"),
      () => engine.list(),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: "CLOSED" });
    }
    expect(await readAll((await openSession({ store })).session)).toEqual([user("Hi.")]);
  });
});

describe("bad input", () => {
  const circular = user("Hi.");
  circular.self = circular;

  test.each([
    ["Hi.", "INVALID_MESSAGE", 'messages: expected an array, got "Hi."'],
    [[user("Hi."), null], "INVALID_MESSAGE", "messages[1]: expected an object, got null"],
    [
      [{ role: "robot", content: "Hi." }],
      "INVALID_MESSAGE",
      'messages[0].role: expected system, developer, user, assistant or tool, got "robot"',
    ],
    [[user(42)], "INVALID_MESSAGE", "messages[0].content: expected a string or an array of blocks, got 42"],
    [[{ role: "tool", content: "Hi." }], "INVALID_MESSAGE", "messages[0].tool_call_id: expected a string"],
    [[user([{ type: "tool_result", tool_use_id: "a" }])], "INVALID_MESSAGE", 'pass { format: "anthropic" }'],
    [
      [{ ...user("Hi."), meta: { seen: [new Map()] } }],
      "INVALID_MESSAGE",
      "messages[0].meta.seen[0]: an instance of Map cannot be stored",
    ],
    [[circular], "LIMIT_EXCEEDED", "circular"],
    [[user("x".repeat(64_000_001))], "LIMIT_EXCEEDED", "larger than 64000000 characters"],
  ])("case %# names the place and the cause, and stores nothing", async (messages, code, text) => {
    const { engine, session } = await openSession();
    const error = await session.prepare(messages).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TidemarkError);
    expect(error).toMatchObject({ code, message: expect.stringContaining(text) });
    expect(await engine.list()).toEqual([]);
  });

  test("options and usage are checked", async () => {
    const { engine, session } = await openSession();
    expect(() => engine.session("")).toThrow("session id");
    await expect(session.prepare([], { format: "gemini" })).rejects.toThrow('got "gemini"');
    await expect(session.prepare([], { maxOutputTokens: 4_000 })).rejects.toThrow("maxOutputTokens");
    await expect(session.observe({ id: "reply", choices: [] })).rejects.toMatchObject({ code: "INVALID_USAGE" });
    await expect((await createEngine()).session("chat").prepare([])).rejects.toThrow("contextWindow is missing");
    await session.observe({ inputTokens: undefined, inputTokenDetails: { cacheReadTokens: undefined } });
    const miscounting = await openSession({ countTokens: (text) => text.split(" ") });
    await expect(miscounting.session.prepare([user("Hi.")])).rejects.toThrow('it returned ["Hi."]');
    await expect(engine.delete({ id: undefined, owner: "ann" })).rejects.toThrow("pass { id }");
  });
});
