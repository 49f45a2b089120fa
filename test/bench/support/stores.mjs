import { createEngine } from "../../../dist/index.js";
import { fileStore } from "../../../dist/node.js";
import { textOf } from "./sample.mjs";

export const openEngine = (path) => createEngine({ contextWindow: 200_000, owner: "ada", store: fileStore(path) });

/** Archives the sessions in a file store, as "s0", "s1" and so on, and closes it. */
export async function fillStore(path, sessions) {
  const engine = await openEngine(path);
  for (const [index, messages] of sessions.entries()) await engine.session(`s${index}`).record(messages);
  await engine.close();
}

/** The same job done natively: each message as JSON, its text in a stemmed index, one synced transaction a session. */
export async function openFts5(path) {
  const { default: Database } = await import("better-sqlite3");
  const database = new Database(path);
  database.exec(`
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -1000000;
    CREATE TABLE IF NOT EXISTS messages (session TEXT, id INTEGER, body TEXT, UNIQUE (session, id));
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content = '', tokenize = 'porter unicode61')`);
  const addMessage = database.prepare("INSERT INTO messages VALUES (?, ?, ?)");
  const addWords = database.prepare("INSERT INTO words (rowid, text) VALUES (?, ?)");
  const best = database.prepare(`
    SELECT session, id, body FROM (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT 10) AS hits
    JOIN messages ON messages.rowid = hits.rowid`);
  return {
    record: database.transaction((session, messages) => {
      for (const [index, message] of messages.entries()) {
        addWords.run(addMessage.run(session, index + 1, JSON.stringify(message)).lastInsertRowid, textOf(message));
      }
    }),
    search: (words) => best.all(words.map((word) => `"${word}"`).join(" OR ")),
    close: () => database.close(),
  };
}

export async function fillFts5(path, sessions) {
  const database = await openFts5(path);
  for (const [index, messages] of sessions.entries()) database.record(`s${index}`, messages);
  database.close();
}
