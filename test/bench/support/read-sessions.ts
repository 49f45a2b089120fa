import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as E from "fp-ts/Either";
import { decodeMessage } from "../../../adapters/formats/decode-message.js";
import { readRecording } from "../../../adapters/formats/recorded/read-recording.js";
import { type Message, partsOf, proseOf } from "../../../core/transcript/message.js";
import { Formats } from "../../../src/engine/formats.js";

/** Every session in a folder as OpenAI chat messages, which all the contestants can take. */
export function readSessions(folder: string) {
  const formats = new Formats();
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readRecording(readFileSync(path, "utf8")))
    .flatMap((recording) => (E.isRight(recording) ? recording.right.sessions : []))
    .map(({ format, messages }) => asChat(messages.map((data) => decodeMessage(formats.get(format), data, "message"))))
    .filter((messages) => messages.length > 0);
}

/** Text, calls and results only. Each result follows its call, and a call that got none is left out. */
function asChat(messages: readonly Message[]) {
  const results = new Map(messages.flatMap((message) => partsOf(message, "result")).map(({ id, text }) => [id, text]));
  return messages.flatMap((message): object[] => {
    const content = proseOf(message);
    const calls = partsOf(message, "call").filter(({ id }) => results.has(id));
    if (calls.length === 0) {
      return content && (message.role === "user" || message.role === "assistant")
        ? [{ role: message.role, content }]
        : [];
    }
    const tool_calls = calls.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: input },
    }));
    return [
      { role: "assistant", content: content || null, tool_calls },
      ...calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: results.get(id) })),
    ];
  });
}
