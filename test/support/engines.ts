import { memoryStore } from "../../adapters/storage/memory-store.js";
import { createEngine } from "../../src/entries/index.js";

/** A store in memory that outlives the engines opened on it, so that a test can restart one. */
export function lastingStore() {
  const connection = memoryStore().open();
  return {
    connection,
    async open() {
      const real = await connection;
      return new Proxy(real, {
        get: (target, key) => (key === "close" ? async () => {} : target[key]?.bind?.(target)),
      });
    },
    dispose: async () => (await connection).close(),
  };
}

export async function openSession(options = {}, sessionOptions = {}) {
  const engine = await createEngine({ contextWindow: 4_000, now: () => 1_700_000_000_000, ...options });
  return { engine, session: engine.session("chat", sessionOptions) };
}

/** Everything that a session has stored, in order of arrival. */
export async function readAll(session) {
  const messages = [];
  for (let next = await session.read(1); next !== undefined; next = await session.read(messages.length + 1))
    messages.push(next);
  return messages;
}
