import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeSession } from "../../../../adapters/formats/recorded/decode-session.js";
import { readRecording } from "../../../../adapters/formats/recorded/read-recording.js";
import { orThrow } from "../../../../adapters/tidemark-error.js";
import { textOf } from "../../../../core/transcript/message.js";
import { isRequest } from "../../../../core/transcript/request.js";
import * as sample from "../../../support/recordings.js";

const { at, chat, claudeCode, claudeLine, codex, jsonLines, piEntry, piReply, piTree, text } = sample;
const read = (content) => orThrow(readRecording(typeof content === "string" ? content : jsonLines(content)));
const only = (content) => read(content).sessions[0];
const texts = (content) => decodeSession(only(content)).map(textOf);
const requests = (content) => decodeSession(only(content)).filter(isRequest).map(textOf);
const refusal = (content) => readRecording(content).left;

describe("Claude Code", () => {
  test("merges a reply's lines, keeps side branches and takes usage once", () => {
    const session = only(claudeCode);
    expect(session).toMatchObject({ id: "cc-1", title: "Kiln limit", format: "anthropic", platform: "claude-code" });
    expect(session.messages.slice(1, 4)).toEqual([
      { role: "assistant", content: [text("Reading both."), sample.toolUse("t1"), sample.toolUse("t2")] },
      { role: "user", content: [sample.toolResult("t1")] },
      { role: "user", content: [sample.toolResult("t2")] },
    ]);
    expect(session.timestamps).toEqual([1, 2, 4, 7, 8].map((second) => Date.parse(at(second))));
    expect(session.requests).toEqual([
      { before: 1, prompt: 1000, reply: 70, cached: 900, model: "claude-test" },
      { before: 4, prompt: 1200, reply: 9, cached: 1100, model: "claude-test" },
    ]);
  });

  test("keeps replies apart whose ids were overwritten with one word", () => {
    expect(only(jsonLines(claudeCode).replace(/"m[12]"/g, '"REDACTED"')).messages).toEqual(only(claudeCode).messages);
  });

  test("a line without usage still joins its reply, and one of an unknown type is named as a message", () => {
    const lines = claudeCode.with(3, { ...claudeCode[3], message: { ...claudeCode[3].message, usage: null } });
    const { sessions, skipped } = read([...lines, claudeLine("x9", "a8", "critic", { content: "Too hot." })]);
    expect(sessions).toEqual(read(claudeCode).sessions);
    expect(skipped).toContainEqual({ reason: "messages of an unknown type", count: 1, first: "line 11" });
  });

  test("reads across a compaction whose parent is missing", () => {
    const session = only([
      ...claudeCode,
      { type: "system", subtype: "compact_boundary", uuid: "b9", parentUuid: null, logicalParentUuid: "gone" },
      claudeLine("u10", "b9", "user", { content: "So far: the kiln." }, { isCompactSummary: true }),
      claudeLine("u11", "u10", "user", { content: "Now the glaze." }),
    ]);
    expect(session.messages).toHaveLength(6);
    expect(session.compactions).toEqual([{ before: 5, summary: "So far: the kiln." }]);
  });

  test("only the person's surviving words are requests", () => {
    const lines = [
      ...claudeCode,
      claudeLine("u9", "a8", "user", { content: "Delete the logs." }),
      claudeLine("a10", "u9", "assistant", { id: "m3", content: [text("Deleting.")] }),
      claudeLine("u11", "a8", "user", { content: "Archive the logs." }),
      claudeLine("u12", "u11", "user", { content: [text("Never use tabs.")] }, { isMeta: true }),
      claudeLine("u13", null, "user", { content: "A sub-agent's task." }, { isSidechain: true }),
      claudeLine("a14", "u12", "assistant", { model: "<synthetic>", content: [text("No response requested.")] }),
      { type: "attachment", uuid: "q15", attachment: { type: "queued_command", prompt: "And zip them." } },
      claudeCode[1],
    ];
    expect(requests(lines.slice(0, -1))).toEqual(requests(lines));
    expect(requests(lines).slice(1)).toEqual(["Archive the logs.", "And zip them."]);
    expect(texts(lines).join()).toContain("Never use tabs.");
    expect(texts(lines).join()).not.toMatch(/Deleting|No response|sub-agent/);
    expect(read(lines).skipped).toContainEqual({
      reason: expect.stringContaining("abandoned"),
      count: 2,
      first: "line 11",
    });
  });

  test("a sub-agent's file is a session of its own", () => {
    const lines = claudeCode.map((line) => ({ ...line, isSidechain: true, agentId: "helper" }));
    expect(only(lines)).toMatchObject({ id: "cc-1/helper", parent: "cc-1", messages: only(claudeCode).messages });
  });
});

describe("pi and OpenClaw", () => {
  test("follows the branch that was written last", () => {
    expect(texts(piTree)).toEqual(["Which rootstock for the wet field?", "M111 tolerates wet ground."]);
    expect(only(piTree)).toMatchObject({ id: "pi-1", title: "Rootstocks", requests: [{ before: 1, prompt: 260 }] });
  });

  test("a damaged line does not cut off what came before it", () => {
    const file = jsonLines([...piTree.slice(0, 3), piEntry("e9", "lost", { role: "user", content: "Why?" })]);
    expect(texts(file)).toEqual(["Which rootstock for the wet field?", "M9.", "Why?"]);
  });

  test("reads old files in order, and takes no size from an aborted reply", () => {
    const messages = [
      { role: "bashExecution", command: "ls", output: "pears", exitCode: 0, timestamp: 1_741_000_000_000 },
      piReply([], 0),
    ];
    const session = only([
      { type: "session", id: "old" },
      ...messages.map((message) => ({ type: "message", message })),
    ]);
    expect(session).toMatchObject({ messages, requests: [], timestamps: [1_741_000_000_000, 1_741_000_000_000] });
  });

  test("understands providers' spellings of calls and results", () => {
    const lines = [
      piEntry("e1", null, piReply([{ type: "tool_use", id: "t", name: "dig", input: { depth: 2 } }])),
      piEntry("e2", "e1", { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "clay" }] }),
      piEntry("e3", "e2", { role: "tool", tool_call_id: "t", content: "gravel" }),
    ];
    expect(texts(lines)).toEqual(['dig({"depth":2})', "clay", "gravel"]);
    expect(requests(lines)).toEqual([]);
  });
});

test("Codex: items once, usage at each reply's start, and injected text is no request", () => {
  expect(only(codex)).toMatchObject({
    id: "cx-1",
    format: "openai-responses",
    messages: { length: 6 },
    compactions: [{ before: 5, summary: "" }],
    requests: [
      { before: 2, prompt: 500, cached: 100, model: "codex-test" },
      { before: 5, prompt: 560 },
    ],
  });
  expect(requests(codex)).toEqual(["Count the beehives."]);
});

describe("message lists", () => {
  test.each([
    ["an array", JSON.stringify(chat, null, 2)],
    ["JSON Lines", jsonLines(chat)],
    ["indented objects in a row", chat.map((message) => JSON.stringify(message, null, 2)).join("\n")],
    ["a request body", JSON.stringify({ model: "m", messages: chat })],
    ["a tau-bench run", JSON.stringify([{ task_id: 1, traj: chat }])],
  ])("%s", (_, content) => {
    expect(read(content)).toMatchObject({ sessions: [{ format: "openai", messages: chat }], skipped: [] });
  });

  test("an Anthropic request keeps its system prompt", () => {
    const { messages } = only(claudeCode);
    const session = only(JSON.stringify({ system: "Be brief.", messages }));
    expect(session).toMatchObject({
      format: "anthropic",
      messages: [{ role: "system", content: "Be brief." }, ...messages],
    });
  });

  test("a trajectory gives usage and times, without the copies in `extra`", () => {
    const extra = { timestamp: 1_741_000_000.25, response: { model: "m", usage: { prompt_tokens: 80 } } };
    const messages = [chat[1], { ...chat[4], extra }, { role: "exit", content: "diff" }];
    const session = only(JSON.stringify({ trajectory_format: "mini-swe-agent-1.1", instance_id: "ferry-1", messages }));
    expect(session.messages).toEqual([chat[1], chat[4]]);
    expect(session).toMatchObject({ id: "ferry-1", requests: [{ before: 1, prompt: 80 }] });
    expect(session.timestamps[1]).toBe(1_741_000_000_250);
  });

  test("each line of a Hermes export is a session", () => {
    const messages = sample.hermesRows([["user", "The shuttle sticks.", 0, { tool_calls: null, token_count: null }]]);
    const lines = ["h-1", "h-2"].map((id) => ({ ...sample.hermesSession, id, messages }));
    const { kind, sessions } = read(lines);
    expect([kind, ...sessions.map(({ id }) => id)]).toEqual(["Hermes export", "h-1", "h-2"]);
    expect(sessions[1].messages).toEqual([{ role: "user", content: "The shuttle sticks." }]);
  });
});

describe("files as they are found", () => {
  const samples = fc.constantFrom(chat, claudeCode, piTree, codex);

  test("a BOM, line ends, blank lines and joined records change nothing", () => {
    const gaps = fc.array(fc.constantFrom("\n", "\r\n", "\r", "\n\n", " \t\n", ""), { minLength: 20, maxLength: 20 });
    fc.assert(
      fc.property(samples, gaps, fc.boolean(), (records, between, hasMark) => {
        const content = records.map((record, index) => JSON.stringify(record) + between[index]).join("");
        expect(read((hasMark ? "\uFEFF" : "") + content).sessions).toEqual(read(records).sessions);
      }),
    );
  });

  test("a torn last line costs that line, and is reported", () => {
    fc.assert(
      fc.property(samples, fc.nat(), (records, cut) => {
        const last = JSON.stringify(records.at(-1));
        const { sessions, skipped } = read(jsonLines(records) + last.slice(0, 1 + (cut % (last.length - 1))));
        expect(sessions).toEqual(read(records).sessions);
        expect(skipped).toContainEqual({
          reason: "a last line that is cut off",
          count: 1,
          first: `line ${records.length + 1}`,
        });
      }),
    );
  });

  test.each([
    ["", "It is empty."],
    ['[\n  { "role": "user", "content": "Hi" },\n]', /neither JSON nor JSON Lines at line 3/],
    [JSON.stringify(chat, null, 2).slice(0, 100), /neither JSON nor JSON Lines at line 7/],
    [`[\n${chat.map((message) => JSON.stringify(message)).join(",\n")}\n`, /neither JSON/],
    [JSON.stringify([chat[1], { role: "robot", content: "" }]), /^\[1\]\.role: expected .* got "robot"/],
    [jsonLines([chat[1], { role: "user", content: 7 }]), /^line 2, content: expected a string/],
    [JSON.stringify({ name: "a-package" }), /no messages.*"name"/],
    [JSON.stringify(chat).split("").join("\0"), /UTF-16/],
    [`[{"role":"user","content":"","x":${"[".repeat(9000)}${"]".repeat(9000)}}]`, /nested deeper/],
  ])("refusal %# names the place and the cause", (content, message) => {
    expect(refusal(content).message).toMatch(message);
  });

  test("whatever is put anywhere in a record, the answer is a problem or messages that decode", () => {
    const slots = (value) =>
      typeof value === "object" && value
        ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])])
        : [];
    const hermes = [{ ...sample.hermesSession, messages: sample.hermesRows([["user", "a", 0, { message_uid: "x" }]]) }];
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, { toString: 1 }, [null], "u1", "e4"));
    const changes = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(fc.oneof(samples, fc.constant(hermes)), changes, (original, edits) => {
        const records = structuredClone(original);
        const all = slots(records);
        for (const [index, value] of edits) Reflect.set(...all[index % all.length], value);
        const result = readRecording(jsonLines(records));
        if (result.left) expect(["UNREADABLE_FILE", "NO_CONVERSATION"]).toContain(result.left.code);
        for (const session of result.right?.sessions ?? []) {
          expect(decodeSession(session)).toHaveLength(session.timestamps.length);
        }
      }),
      { numRuns: 1500 },
    );
  });
});
