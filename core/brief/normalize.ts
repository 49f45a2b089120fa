import { type Fields, isFields, parseJson } from "../transcript/json.js";
import type { NumberedMessage } from "../transcript/message.js";

/** What a user or the assistant wrote in one message. */
export interface Speech {
  readonly id: number;
  readonly by: "user" | "assistant";
  readonly text: string;
  /** Said by the assistant on the way to a tool call: it counts for less than an answer. */
  readonly isAside: boolean;
}

export interface ToolResult {
  readonly id: number;
  readonly text: string;
  readonly isError: boolean;
}

/** A call with its result. Either may lie outside the stretch; a result alone has the name "tool". */
export interface ToolUse {
  readonly id: number;
  readonly name: string;
  readonly input: Fields;
  readonly result?: ToolResult;
}

export interface Transcript {
  readonly speeches: readonly Speech[];
  readonly uses: readonly ToolUse[];
  readonly last: number;
}

/** Sorts messages into speech and tool use. System prompts stay in the view, and reasoning is not the record. */
export function normalize(messages: readonly NumberedMessage[]): Transcript {
  const speeches: Speech[] = [];
  const uses: ToolUse[] = [];
  const awaiting = new Map<string, number>();
  let last = 0;
  for (const { id, role, parts } of messages) {
    last = Math.max(last, id);
    const usesBefore = uses.length;
    const texts: string[] = [];
    for (const part of parts) {
      if (part.type === "text") texts.push(part.text);
      else if (part.type === "call") {
        awaiting.set(part.id, uses.length);
        const input = parseJson(part.input);
        uses.push({ id, name: part.name, input: isFields(input) ? input : { input: part.input } });
      } else if (part.type === "result") {
        const at = awaiting.get(part.id) ?? uses.length;
        awaiting.delete(part.id);
        const call = uses[at] ?? { id, name: "tool", input: {} };
        uses[at] = {
          id: call.id,
          name: call.name,
          input: call.input,
          result: { id, text: part.text, isError: part.isError },
        };
      }
    }
    if (texts.length > 0 && (role === "user" || role === "assistant"))
      speeches.push({
        id,
        by: role,
        text: texts.join("\n"),
        isAside: role === "assistant" && uses.length > usesBefore,
      });
  }
  return { speeches, uses, last };
}
