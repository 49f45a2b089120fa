import type { Format } from "../../../core/ports/format.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { aiSdk } from "../../formats/ai-sdk.js";
import { blocksOf } from "../../formats/content.js";

/**
 * The "ai-sdk" format, for a model's prompt. A tool's input and output may be class instances, such as database rows.
 * They are taken as the JSON that the provider gets, which is also what comes back from a UI.
 */
export const promptFormat: Format = {
  ...aiSdk,
  toData: (message) =>
    isFields(message) && blocksOf(message.content).some((part) => "toolCallId" in part)
      ? { ...message, content: blocksOf(message.content).map(asSent) }
      : message,
};

const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value) ?? "null");

function asSent(part: Fields): Fields {
  const { type, input, output } = part;
  if (type === "tool-call") return { ...part, input: asJson(input) };
  const isJson = isFields(output) && (output.type === "json" || output.type === "error-json");
  return isJson ? { ...part, output: { ...output, value: asJson(output.value) } } : part;
}
