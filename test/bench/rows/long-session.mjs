import { createEngine } from "../../../dist/index.js";
import { figure, median, report, sideBySide } from "../support/measure.mjs";
import { exchange, run } from "../support/sample.mjs";

/** What a host passes next, given what it passed last and the view that it got back. */
const HOSTS = {
  "view kept": (_input, view, added) => [...view, ...added],
  "sliding window": (input, _view, added) => [...input, ...added].slice(-200),
};

for (const [name, next] of Object.entries(HOSTS)) {
  const engine = await createEngine({ contextWindow: 8_000 });
  const contestants = [];
  for (const count of [run.messages, 1_000]) {
    const session = engine.session(String(count));
    let input = Array.from({ length: count / 2 }, (_, n) => exchange(n)).flat();
    let view = (await session.compact(input)).messages;
    contestants.push({
      inputOf: (round) => next(input, view, exchange(count + round)),
      async work(messages) {
        input = messages;
        view = (await session.prepare(messages)).messages;
      },
    });
  }
  const times = await sideBySide(101, contestants);
  await engine.close();
  report(`turn after ${figure(run.messages)} messages / after 1,000, ${name}`, times.map(median), "ms");
}
