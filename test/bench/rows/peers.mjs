import { createEngine } from "../../../dist/index.js";
import { prune, sizeOf, tokensOf, trim } from "../support/contestants.mjs";
import { figure, sum } from "../support/measure.mjs";
import { namesAmong, neededLater } from "../support/names.mjs";
import { readSample, textOf } from "../support/sample.mjs";

const WINDOW = 32_000;
/** How many messages after a compaction count as what came next. */
const HORIZON = 50;
const PEERS = { pruneMessages: prune, trimMessages: trim };

const sessions = readSample();
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const isSame = (a, b) => a === b || (b !== undefined && a.role === b.role && textOf(a) === textOf(b));

/** Replays every session call by call, as a host that keeps the view. `hostFor` gives what turns an input into a view. */
async function replay(hostFor) {
  const total = { calls: 0, sent: 0, cached: 0, onTask: 0 };
  for (const [index, messages] of sessions.entries()) {
    const viewOf = hostFor(index);
    let [view, done, request] = [[], 0, ""];
    for (const [at, { role, content }] of messages.entries()) {
      if (role === "user") request = content;
      if (role !== "assistant" || at === 0 || messages[at - 1].role === "assistant") continue;
      const last = view;
      view = await viewOf([...last, ...messages.slice(done, at)], at);
      done = at;
      const firstChange = view.findIndex((message, place) => !isSame(message, last[place]));
      total.calls++;
      total.sent += sizeOf(view);
      total.cached += sizeOf(firstChange < 0 ? view : view.slice(0, firstChange));
      if (view.some((message) => message.role === "user" && message.content.includes(request))) total.onTask++;
    }
  }
  return {
    "tokens a call": figure(total.sent / total.calls),
    "prefix reuse": percent(total.cached, total.sent),
    "uncached tokens": figure(total.sent - total.cached),
    "request in view": percent(total.onTask, total.calls),
  };
}

const engine = await createEngine({ contextWindow: WINDOW });
/** For each session, the views that tidemark's compactions gave, by the place of the call. */
const compactions = sessions.map(() => new Map());
const costs = {
  tidemark: await replay((index) => async (input, at) => {
    const session = engine.session(String(index));
    const { messages, compaction } = await session.prepare(input);
    await session.observe({ prompt_tokens: sizeOf(messages), completion_tokens: tokensOf(sessions[index][at]) });
    if (compaction) compactions[index].set(at, messages);
    return messages;
  }),
};
await engine.close();

for (const [name, cut] of Object.entries(PEERS)) {
  costs[`${name}, to the window`] = await replay(() => (input) => cut(input, WINDOW));
  costs[`${name}, in step`] = await replay((index) => (input, at) => {
    const view = compactions[index].get(at);
    return cut(input, view ? sizeOf(view) : WINDOW);
  });
}
console.log(
  `\nEvery model call, in a window of ${figure(WINDOW)}. In step: cut when tidemark compacts, to the same size.`,
);
console.table(costs);

const points = compactions.flatMap((views, index) =>
  [...views].map(([at, view]) => {
    const earlier = sessions[index].slice(0, at);
    return { view, earlier, needed: neededLater(earlier, sessions[index].slice(at, at + HORIZON)) };
  }),
);
const retention = {};
for (const [name, cut] of Object.entries({ tidemark: undefined, ...PEERS })) {
  let [kept, tokens] = [0, 0];
  for (const { view, earlier, needed } of points) {
    const shown = cut ? await cut(earlier, sizeOf(view)) : view;
    const names = namesAmong(shown);
    kept += needed.filter((each) => names.has(each)).length;
    tokens += sizeOf(shown);
  }
  const all = sum(points.map(({ needed }) => needed.length));
  retention[name] = { "needed names in view": percent(kept, all), of: all, tokens: figure(tokens / points.length) };
}
console.log(
  `\nRetention at equal budget: at each of ${points.length} compactions, the peers get the size of tidemark's view.`,
);
console.table(retention);
