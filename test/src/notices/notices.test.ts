import { describe, expect, it } from "vitest";
import { assistant, calling, filler, promptTokens, result, toolLoop, user } from "../../support/messages.js";
import { openHost } from "./host.js";

const MODES = [
  ["with an archive", { compaction: { enabled: false } }],
  ["alone", { archive: false }],
];
const instructed = (messages) => messages.filter(({ content }) => content?.includes("From the chat software"));

describe.each(MODES)("notices %s, when the host compacts", (_, mode) => {
  const open = (notices = {}, labels = {}, more = {}) => openHost({ ...mode, notices, ...more }, labels);

  it("gives each level once, on the turn that passes it, across restarts", async () => {
    const events = [];
    const host = await open({}, { title: "Berth plan" }, { onEvent: (event) => events.push(event) });
    const first = await host.fillTo(0.7);
    await host.restart();
    const second = await host.fillTo(0.9);
    await host.restart();
    await host.fillTo(0.97);
    expect(host.levels).toEqual([1, 2]);
    expect(first.notice.text).toContain(`about ${Math.round(first.fill.tokens / 100)}% of what the model`);
    expect(second.notice.text).toContain("almost full");
    expect(second.notice.opener).toMatch(/“Berth plan” \(session "chat"\)\.\n.*session_search/);
    expect(events).toEqual(
      [first, second].map(({ notice }) => ({ type: "notice", sessionId: "chat", owner: "ann", ...notice })),
    );
    expect(second.messages).toEqual(host.history.slice(0, second.messages.length));
  });

  it("waits for a measurement, and gives only the urgent notice when both are passed", async () => {
    const host = await open();
    expect(await host.say(filler(8_000))).toMatchObject({ notice: undefined, fill: { measured: false } });
    await host.say("Go on.");
    await host.say("Go on.");
    expect(host.levels).toEqual([2]);
  });

  it("follows a change of window, and takes a larger one for no compaction", async () => {
    const host = await open();
    await host.fillTo(0.35);
    expect((await host.say("Smaller.", { model: "small", contextWindow: 5_000 })).notice?.level).toBe(1);
    await host.say("Larger.", { model: "large", contextWindow: 50_000 });
    await host.fillTo(0.75);
    expect(host.levels).toEqual([1]);
  });

  it("re-arms once the host has compacted", async () => {
    const host = await open();
    await host.fillTo(0.9);
    host.history = [host.history[0], user("Summary: berths."), ...host.history.slice(-3)];
    await host.fillTo(0.9);
    expect(host.levels).toEqual([1, 2, 1, 2]);
  });

  it("does not repeat itself in a sliding window", async () => {
    const host = await open();
    await host.fillTo(0.75);
    for (let step = 0; step < 40; step++) {
      host.history.splice(1, 2);
      await host.fillTo(0);
    }
    expect(host.levels).toEqual([1]);
  });

  it.each([
    [{}, { platform: "cron" }, []],
    [{ enabled: false }, {}, []],
    [{ disabledPlatforms: ["sms"], thresholds: [0.1, 0.2] }, { platform: "cron" }, [1, 2]],
  ])("under %j on %j gives %j", async (notices, labels, levels) => {
    const host = await open(notices, labels);
    await host.fillTo(0.75);
    expect(host.levels).toEqual(levels);
  });

  it.each([
    ["auto", "Und das ist der nächste:", /^Dieser Chat wird/, /^Wir machen mit/],
    ["en", "Und das ist der nächste:", /^This chat is/, /^Let's pick up/],
    ["de", "And this is the next:", /^Dieser Chat wird/, /^Wir machen mit/],
  ])("speaks the language for %s", async (language, opening, text, opener) => {
    const { notice } = await (await open({ language })).fillTo(0.7, opening);
    expect(notice.text).toMatch(text);
    expect(notice.opener).toMatch(opener);
  });

  describe("through the model", () => {
    it.each(["history", "view"])(
      "replays its instructions byte for byte when the host passes its %s",
      async (passes) => {
        const host = await open({ delivery: "model", thresholds: [0.2, 0.4] });
        while (host.levels.length < 2 || host.turns.at(-2)?.notice || host.turns.at(-1).notice) {
          const turn = await host.fillTo(0);
          if (passes === "view") host.history = [...turn.messages, host.history.at(-1)];
          if (turn.notice)
            expect(turn.messages.at(-1).content).toContain(
              `${turn.notice.text}\n\n\`\`\`text\n${turn.notice.opener}\n`,
            );
          await host.restart();
        }
        const views = host.turns.map(({ messages }) => JSON.stringify(messages).slice(0, -1));
        expect(views.filter((view, index) => !view.startsWith(views[index - 1] ?? ""))).toEqual([]);
        expect(
          instructed(host.turns.at(-1).messages).map(({ content }) => content.split("From the chat").length),
        ).toEqual([2, 2]);
        if (passes === "history") expect(instructed(host.history)).toEqual([]);
      },
    );

    it("waits out a tool loop", async () => {
      const host = await open({ delivery: "model" });
      await host.send([user("Read the logs.")]);
      for (let step = 0; host.turns.at(-1).fill.ratio < 0.75; step++) await host.send(toolLoop(1, 400, step));
      expect(host.levels).toEqual([]);
      const turn = await host.send([assistant("Done."), user("Thanks.")]);
      expect(turn.notice.level).toBe(1);
      expect(instructed(turn.messages)).toEqual([turn.messages.at(-1)]);
    });

    it("leaves alone a request that has been sent before", async () => {
      const host = await open({ delivery: "model" });
      const sent = await host.send([user(filler(6_500))]);
      expect(await host.send([])).toMatchObject({
        messages: sent.messages,
        notice: undefined,
        fill: { measured: true },
      });
    });

    it("falls back on the event if the instruction would not fit", async () => {
      const host = await open({ delivery: "model" });
      await host.say(filler(3_000));
      const turn = await host.say("More.", { contextWindow: promptTokens(host.history) + 60 });
      expect(turn).toMatchObject({ notice: { level: 2 }, warnings: [{ code: "NOTICE_NOT_DELIVERED" }] });
      expect(instructed(turn.messages)).toEqual([]);
    });
  });
});

describe("notices beside the engine's compaction", () => {
  it("measure the way to the compaction point, and re-arm after each compaction", async () => {
    const host = await openHost();
    for (let round = 0; round < 3; round++) await host.fillTo(2);
    const [first] = host.turns.filter(({ notice }) => notice);
    expect(host.levels).toEqual([1, 2, 1, 2, 1, 2]);
    expect(first.fill.ratio).toBe(first.fill.tokens / 7_500);
    expect(first.notice.text).toContain("of the way to");
  });

  it("re-arm on the turn of the compaction, even if a paste follows at once", async () => {
    const host = await openHost();
    const { fill } = await host.fillTo(2);
    expect((await host.say(filler(Math.round((0.78 * 7_500 - fill.tokens) / 1.2)))).notice?.level).toBe(1);
  });

  it("discard usage from before a compaction", async () => {
    const host = await openHost();
    await host.fillTo(0.95);
    await host.session.compact(host.history);
    expect(await host.say("Go on.")).toMatchObject({
      compaction: undefined,
      notice: undefined,
      fill: { measured: false },
    });
  });

  it("measure the window if asked to", async () => {
    const { fill } = await (await openHost({ notices: { basis: "window" } })).fillTo(0.3);
    expect(fill.ratio).toBe(fill.tokens / 10_000);
  });

  it("belong to their branch", async () => {
    const host = await openHost();
    await host.fillTo(0.75);
    const original = [...host.history];
    host.history = original.slice(0, 5);
    await host.fillTo(0.75, "Rather try");
    host.history = original;
    await host.say("Back again.");
    await host.say("Still here.");
    expect(host.levels).toEqual([1, 1]);
  });

  it("count the system prompt and tools that are sent beside the messages", async () => {
    const { session } = await openHost();
    const tools = [{ name: "moor", description: filler(2_000) }];
    expect((await session.prepare([user("Hi")], { tools, system: filler(1_000) })).fill.tokens).toBeGreaterThan(3_000);
  });

  it("store nothing that privacy keeps out of the archive", async () => {
    const host = await openHost({
      ignoreMessages: ["Odessa"],
      notices: { delivery: "model", thresholds: [0.001, 0.9] },
    });
    await host.send([user("Plan the berths."), calling(["a", "list", {}]), result("a", "none")]);
    const turn = await host.say("From now on, always route the Odessa cargo through berth nine.");
    expect(turn.messages.at(-1).content).toMatch(/Odessa.*From the chat software/s);
    const log = await (await host.store.connection).read({ owner: "ann", id: "chat" }, "log", 1, 99);
    expect(JSON.stringify(log)).toContain("From the chat software");
    expect(JSON.stringify(log)).not.toContain("Odessa");
  });
});
