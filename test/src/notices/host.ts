import { createEngine } from "../../../src/entries/index.js";
import { lastingStore } from "../../support/engines.js";
import { assistant, filler, promptTokens, system, user } from "../../support/messages.js";

/** A chat application with a window of 10,000 tokens. It passes its full history, and the provider's counts. */
export async function openHost(options = {}, sessionOptions = {}) {
  const store = lastingStore();
  const open = () => createEngine({ contextWindow: 10_000, owner: "ann", store, ...options });
  const host = {
    store,
    engine: await open(),
    history: [system("You run a harbour.")],
    turns: [],
    get session() {
      return host.engine.session("chat", sessionOptions);
    },
    get levels() {
      return host.turns.flatMap((turn) => turn.notice?.level ?? []);
    },
    async send(messages, callOptions = {}) {
      host.history = [...host.history, ...messages];
      const turn = await host.session.prepare(host.history, callOptions);
      await host.session.observe({ prompt_tokens: promptTokens(turn.messages) });
      host.turns.push(turn);
      return turn;
    },
    async say(text, callOptions = {}) {
      const turn = await host.send([user(text)], callOptions);
      host.history.push(assistant(`Noted, number ${host.turns.length}.`));
      return turn;
    },
    /** Talks, at least once, until the fill has reached `ratio` or a compaction happens. */
    async fillTo(ratio, opening = "And the next one is") {
      for (;;) {
        const turn = await host.say(`${opening} ${filler(220, host.turns.length)}`);
        if (turn.fill.ratio >= ratio || turn.compaction) return turn;
      }
    },
    async restart() {
      await host.engine.close();
      host.engine = await open();
    },
  };
  return host;
}
