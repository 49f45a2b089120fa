import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readFileSource } from "../../../adapters/backfill/read-source.js";
import { decodeSession } from "../../../adapters/formats/recorded/decode-session.js";
import { textOf } from "../../../core/transcript/message.js";
import { chat, hermesRows, hermesSession, jsonLines, scratch, sqliteOf, text } from "../../support/recordings.js";

const readTables = async (tables) => readFileSource(scratch().put("source", await sqliteOf(tables)));
const readHermes = (rows, more = {}) => readTables({ sessions: [hermesSession], messages: hermesRows(rows), ...more });
const textsOf = ({ sessions }) => decodeSession(sessions[0]).map(textOf);
const archived = { active: 0, compacted: 1 };

describe("Hermes", () => {
  test("reads calls, multi-part content, labels and the shared system prompt; undone rows stay out", async () => {
    const parts = [text("This heddle?"), { type: "image_url", image_url: { url: "data:image/png;base64,AA==" } }];
    const { sessions, skipped } = await readHermes(
      [
        ["user", `\0json:${JSON.stringify(parts)}`, 0],
        ["assistant", null, 1, { tool_calls: JSON.stringify(chat[2].tool_calls), reasoning: "Look it up." }],
        ["tool", "a\0b", 2, { tool_call_id: "c1", tool_name: "rebook" }],
        ["user", "Forget it.", 3, { active: 0 }],
        ["session_meta", null, 4],
      ],
      {
        sessions: [{ ...hermesSession, parent_session_id: "h-0", system_prompt_hash: "p" }],
        system_prompts: [{ hash: "p", prompt: "You mend looms." }],
      },
    );
    expect(sessions).toMatchObject([{ id: "h-1", title: "Loom repairs", platform: "telegram", parent: "h-0" }]);
    expect(sessions[0].messages).toEqual([
      { role: "system", content: "You mend looms." },
      { role: "user", content: parts },
      { ...chat[2], reasoning_content: "Look it up." },
      { role: "tool", content: "a\0b", tool_call_id: "c1", name: "rebook" },
    ]);
    expect(sessions[0].timestamps[1]).toBe(1_741_000_000_500);
    expect(skipped.map(({ first }) => first)).toEqual(["message 4", "message 5"]);
  });

  test("an old database has none of the optional columns", async () => {
    const messages = [{ id: 1, session_id: "old", role: "user", content: "Hello", timestamp: 1_741_000_000 }];
    expect(textsOf(await readTables({ sessions: [{ id: "old" }], messages }))).toEqual(["Hello"]);
  });

  test.each([
    ["keep their times", 0],
    ["have new times", 100],
  ])("compaction's copies are dropped when they %s, and real repeats are kept", async (_, later) => {
    const turns = ["start", "ok", "yes", "sure?", "yes", "done"].map((words, second) => [
      second % 2 ? "assistant" : "user",
      words,
      second,
    ]);
    const copy = ([role, words, second]) => [role, words, second + later];
    const recording = await readHermes([
      ...turns.map((turn) => [...turn, archived]),
      ...turns.slice(0, 2).map(copy),
      ["user", "So far: a loom.", 100, { _compressed_summary: 1 }],
      ...turns.slice(4).map(copy),
      ["user", "yes", 200],
    ]);
    expect(textsOf(recording)).toEqual(["start", "ok", "yes", "sure?", "yes", "done", "yes"]);
  });

  test("a summary is kept where nothing else is left of what it stands for", async () => {
    expect(textsOf(await readHermes([["user", "[CONTEXT SUMMARY] a loom", 0]]))).toHaveLength(1);
  });
});

test("lossless-claw: messages are rebuilt from their parts, in order", async () => {
  const row = (message_id, seq, role, content, conversation_id = 1) => {
    return { message_id, conversation_id, seq, role, content, created_at: "2025-03-04 10:00:00" };
  };
  const call = { type: "toolCall", id: "k1", name: "weigh", arguments: { sack: 3 } };
  const { sessions, skipped } = await readTables({
    conversations: [1, 2].map((conversation_id) => ({ conversation_id, session_id: "mill", title: "Flour" })),
    messages: [
      row(2, 2, "assistant", ""),
      row(1, 1, "user", "Weigh it."),
      row(3, 3, "tool", "25 kg"),
      row(4, 4, "assistant", "Once more."),
      row(5, 5, "tool", "jammed"),
      row(6, 1, "user", "After the reset.", 2),
    ],
    message_parts: [
      { message_id: 2, ordinal: 0, part_type: "tool", metadata: JSON.stringify({ raw: call }) },
      { message_id: 3, ordinal: 0, part_type: "text", text_content: "25 kg", metadata: '{"toolCallId":"k1"}' },
      { message_id: 4, ordinal: 0, part_type: "tool", tool_call_id: "k2", tool_name: "weigh", tool_input: "{}" },
      { message_id: 5, ordinal: 0, part_type: "tool", tool_call_id: "k2", tool_error: "jammed" },
    ],
    summaries: [{ summary_id: "sum_1" }],
  });
  expect(sessions.map(({ id, title }) => `${id} ${title}`)).toEqual(["mill Flour", "mill/2 Flour"]);
  expect(sessions[0].messages).toMatchObject([
    { role: "user", content: [text("Weigh it.")] },
    { role: "assistant", content: [call] },
    { role: "toolResult", toolCallId: "k1", content: [text("25 kg")], isError: false },
    { role: "assistant", content: [text("Once more."), { type: "toolCall", id: "k2", arguments: {} }] },
    { role: "toolResult", toolCallId: "k2", content: [text("jammed")], isError: true },
  ]);
  expect(sessions[0].timestamps[0]).toBe(Date.UTC(2025, 2, 4, 10));
  expect(skipped).toMatchObject([{ first: "summary sum_1" }]);
});

describe("a database in use", () => {
  const fixture = (name) => readFileSync(new URL(`../../fixtures/hermes-wal/${name}`, import.meta.url));
  const [database, wal] = [fixture("state.sqlite"), fixture("state.sqlite-wal")];
  const FRAME = 24 + 512;
  const damaged = Buffer.from(wal).fill(7, 32 + FRAME + 100, 32 + FRAME + 104);

  test.each([
    ["whole", wal, ["checkpointed", "logged first", "logged second"]],
    ["cut inside a transaction", wal.subarray(0, 32 + FRAME * 2 + 9), ["checkpointed", "logged first"]],
    ["damaged in its second transaction", damaged, ["checkpointed", "logged first"]],
    ["empty", Buffer.alloc(0), ["checkpointed"]],
  ])("with a log that is %s gives what was committed, and is left alone", async (_, log, expected) => {
    const { put, folder } = scratch();
    const paths = [put("state.db", database), put("state.db-wal", log)];
    expect(textsOf(await readFileSource(paths[0])).map((words) => words.slice(0, 13))).toEqual(expected);
    expect(readdirSync(folder)).toHaveLength(2);
    expect(paths.map((path) => readFileSync(path))).toEqual([database, log]);
  });

  test("with a rollback journal is refused, with the remedy", async () => {
    const { put } = scratch();
    put("state.db-journal", Buffer.from("d9d505f920a163d7", "hex"));
    await expect(readFileSource(put("state.db", database))).rejects.toThrow(/middle of a change.*\.backup/);
  });
});

test("errors name the file and the cause", async () => {
  const { put, path, folder } = scratch();
  const other = await sqliteOf({ recipes: [{ name: "rye" }] });
  await expect(readFileSource(path("gone"))).rejects.toThrow(/gone: no such file/);
  await expect(readFileSource(folder)).rejects.toThrow(/is a folder/);
  await expect(readFileSource(put("other", other))).rejects.toThrow(/other: .*not of Hermes or lossless-claw/);
  await expect(readFileSource(put("cut", other.subarray(0, 200)))).rejects.toThrow(/cut: SQLite cannot read it/);
  await expect(readFileSource(put("latin", Buffer.from(jsonLines(chat), "latin1")))).rejects.toThrow(/not UTF-8/);
});

test("a last line may be cut off inside a character", async () => {
  const bytes = Buffer.from(`${jsonLines(chat)}{"role":"user","content":"港`).subarray(0, -1);
  expect((await readFileSource(scratch().put("torn", bytes))).sessions[0].messages).toEqual(chat);
});
