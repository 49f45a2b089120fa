import { expect, onTestFinished, vi } from "vitest";
import { topicEmbedder } from "../../../support/embeddings.js";
import { call, chat, filler, NOW, open } from "../../tools/support.js";

/** An engine with an embedder, its warnings, and a clock to move. */
export async function setUp({ embedder = topicEmbedder(), ...options } = {}) {
  const warnings = [];
  const clock = { now: NOW };
  const onEvent = (event) => event.type === "warning" && warnings.push(event);
  const engine = await open({ embedder, onEvent, now: () => clock.now, owner: "ada", ...options });
  onTestFinished(() => engine.close());
  return { engine, session: engine.session("main"), embedder, warnings, clock };
}

/** Message 3 is about a puppy, and the last but one about a vehicle. */
export const story = (fillers = 40) => [
  ...filler(2),
  ...chat("We adopted a puppy in May.", "Congratulations on that."),
  ...filler(fillers),
  ...chat("My vehicle broke down.", "Sorry to hear that."),
];

export const untilEmbedded = (session, count) =>
  vi.waitFor(async () => expect((await call(session, "lcm_status")).vectors.embedded_messages).toBe(count), {
    timeout: 20_000,
    interval: 5,
  });

/** Holds the embedder's next calls until `release`. `reached` resolves to the first one. */
export function hold(embedder) {
  let [reach, release] = [];
  const reached = new Promise((resolve) => {
    reach = resolve;
  });
  const released = new Promise((resolve) => {
    release = resolve;
  });
  embedder.before = (call) => {
    reach(call);
    return released;
  };
  return { reached, release };
}

export const down = () => Promise.reject(new Error("connection refused"));
export const codes = (warnings) => warnings.map(({ code }) => code);
export const settle = () => new Promise((resolve) => setTimeout(resolve, 40));
