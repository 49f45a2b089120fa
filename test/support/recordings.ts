import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import initSqlJs from "sql.js";
import { onTestFinished } from "vitest";

// Small files in the shapes that agents write.

export const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join("\n")}\n`;
export const text = (words) => ({ type: "text", text: words });
export const at = (second) => new Date(Date.UTC(2025, 2, 4, 10, 0, second)).toISOString();

/** A folder that goes with the test; `put` writes a file into it and returns its path. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const put = (name, content) => {
    writeFileSync(path(name), content);
    return path(name);
  };
  return { folder, path, put };
}

export const chat = [
  { role: "system", content: "You run a ferry company's help desk." },
  { role: "user", content: "Move my crossing to Überlingen to Friday. The booking is FX-2291." },
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id: "c1", type: "function", function: { name: "rebook", arguments: '{"booking":"FX-2291"}' } }],
  },
  { role: "tool", tool_call_id: "c1", content: "Rebooked: Friday 08:15, berth 港四." },
  { role: "assistant", content: "You now sail on Friday at 08:15." },
];

export const claudeLine = (uuid, parentUuid, type, message, more = {}) => ({
  type,
  uuid,
  parentUuid,
  sessionId: "cc-1",
  isSidechain: false,
  timestamp: at(Number(uuid.replace(/\D/g, ""))),
  message: { role: type, ...message },
  ...more,
});
export const toolUse = (id) => ({ type: "tool_use", id, name: "Read", input: { file_path: `/kiln/${id}.ts` } });
export const toolResult = (id) => ({ type: "tool_result", tool_use_id: id, content: `contents of ${id}` });
const claudeReply = (id, block, output, cached) => ({
  id,
  model: "claude-test",
  content: [block],
  usage: { input_tokens: 4, cache_read_input_tokens: cached, cache_creation_input_tokens: 96, output_tokens: output },
});

/** Two parallel calls, whose first result comes before the second call and is on a side branch. */
export const claudeCode = [
  { type: "summary", summary: "Another session's title", leafUuid: "elsewhere" },
  claudeLine("u1", null, "user", { content: "Raise the kiln limit to 1260 degrees." }),
  claudeLine("a2", "u1", "assistant", claudeReply("m1", text("Reading both."), 1, 900)),
  claudeLine("a3", "a2", "assistant", claudeReply("m1", toolUse("t1"), 1, 900)),
  claudeLine("u4", "a3", "user", { content: [toolResult("t1")] }),
  claudeLine("a5", "a3", "assistant", claudeReply("m1", toolUse("t2"), 70, 900)),
  { type: "progress", uuid: "p6", parentUuid: "a5" },
  claudeLine("u7", "p6", "user", { content: [toolResult("t2")] }),
  claudeLine("a8", "u7", "assistant", claudeReply("m2", text("The limit is now 1260."), 9, 1100)),
  { type: "summary", summary: "Kiln limit", leafUuid: "a8" },
];

export const piEntry = (id, parentId, message) => ({ type: "message", id, parentId, timestamp: at(5), message });
export const piReply = (content, input = 50) => ({
  role: "assistant",
  content,
  model: "pi-test",
  usage: { input, output: 5, cacheRead: input && 200, cacheWrite: 0 },
});

/** The first answer was abandoned for a second one. */
export const piTree = [
  { type: "session", version: 3, id: "pi-1", timestamp: at(0), cwd: "/orchard" },
  piEntry("e1", null, { role: "user", content: [text("Which rootstock for the wet field?")] }),
  piEntry("e2", "e1", piReply([text("M9.")])),
  { type: "model_change", id: "e3", parentId: "e1" },
  piEntry("e4", "e3", piReply([text("M111 tolerates wet ground.")], 60)),
  { type: "session_info", id: "e5", parentId: "e4", name: "Rootstocks" },
];

const codexLine = (type, payload) => ({ timestamp: at(9), type, payload });
const codexUser = (words) =>
  codexLine("response_item", { type: "message", role: "user", content: [{ type: "input_text", text: words }] });
const tokenCount = (input, total) =>
  codexLine("event_msg", {
    type: "token_count",
    info: {
      last_token_usage: { input_tokens: input, cached_input_tokens: 100, output_tokens: 7 },
      total_token_usage: { input_tokens: total },
    },
  });

export const codex = [
  codexLine("session_meta", { id: "cx-1" }),
  codexLine("turn_context", { model: "codex-test" }),
  codexUser("<skill>Always answer in verse.</skill>"),
  codexUser("Count the beehives."),
  codexLine("event_msg", { type: "user_message", message: "Count the beehives." }),
  codexLine("event_msg", { type: "token_count", info: null }),
  codexLine("response_item", { type: "reasoning", summary: [], encrypted_content: "opaque" }),
  codexLine("response_item", { type: "function_call", call_id: "f1", name: "shell", arguments: '{"cmd":"ls"}' }),
  codexLine("response_item", { type: "function_call_output", call_id: "f1", output: "north south" }),
  tokenCount(500, 500),
  codexLine("compacted", { message: "", replacement_history: [] }),
  codexLine("response_item", { type: "message", role: "assistant", content: [{ type: "output_text", text: "Two." }] }),
  tokenCount(500, 500),
  tokenCount(560, 1060),
];

/** A SQLite file of these tables, whose columns are the keys of their rows. */
export async function sqliteOf(tables) {
  const database = new (await initSqlJs()).Database();
  for (const [table, rows] of Object.entries(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    database.run(`CREATE TABLE ${table} (${columns})`);
    for (const row of rows) {
      // Bound as bytes, since sql.js would end a text at its first NUL.
      const marks = columns.map((column) => (typeof row[column] === "string" ? "CAST(? AS TEXT)" : "?"));
      const cell = (value) => (typeof value === "string" ? new TextEncoder().encode(value) : (value ?? null));
      database.run(
        `INSERT INTO ${table} VALUES (${marks})`,
        columns.map((column) => cell(row[column])),
      );
    }
  }
  return database.export();
}

/** Rows of Hermes' `messages`, numbered in order, from `[role, content, second, more]`. */
export const hermesRows = (rows) =>
  rows.map(([role, content, second, more], index) => ({
    id: index + 1,
    session_id: "h-1",
    role,
    content,
    timestamp: 1_741_000_000.5 + second,
    active: 1,
    compacted: 0,
    ...more,
  }));
export const hermesSession = { id: "h-1", source: "telegram", title: "Loom repairs", started_at: 1_741_000_000 };
