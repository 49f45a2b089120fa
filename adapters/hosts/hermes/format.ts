import type { Format } from "../../../core/ports/format.js";
import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { blocksOf, textBlock, without } from "../../formats/content.js";
import { openAiChat } from "../../formats/openai-chat.js";

/** How the messages start that Hermes itself writes in the user's role. */
const HARNESS = /^\[(?:System: |Your active task list was preserved|IMPORTANT: Background process )/;
/** Copies of a message's content that Hermes would send in its place. */
const SIDECARS = ["api_content", "anthropic_content_blocks", "codex_message_items"];

/** Chat Completions as Hermes keeps it. Stored under the plain format's name, so that any process can read it. */
export const hermesChat: Format = {
  name: openAiChat.name,

  decode(data) {
    const isHarness = isFields(data) && data.role === "user" && HARNESS.test(String(data.content));
    // The tag keeps the text from being taken for the user's request.
    return openAiChat.decode(
      isHarness ? { ...data, content: `<system-reminder>${data.content}</system-reminder>` } : data,
    );
  },

  /** Hermes adds and removes fields of its own, and trims texts, when it saves and reloads a message. */
  identity(data) {
    if (!isFields(data)) return data;
    const { role, content, tool_call_id, tool_calls, reasoning_details } = data;
    return openAiChat.identity({
      role,
      content: typeof content === "string" ? content.trim() : content,
      tool_call_id,
      tool_calls: blocksOf(tool_calls).map(plainCall),
      signatures: blocksOf(reasoning_details).flatMap(({ signature }) => signature ?? []),
    });
  },

  /**
   * Hermes remembers the user's message by its position, and later writes to whatever text is at that position, which
   * after a compaction can be the summary. It leaves a list of blocks alone.
   */
  create(role, text, mediaOf) {
    const message = openAiChat.create(role, text, mediaOf) as Fields;
    return role === "user" && message.content === text ? { role, content: [textBlock(text)] } : message;
  },

  /** Nothing is appended, since Hermes would save it as the user's words. Notices go through its hook instead. */
  rewrite(data, { append: _, ...edit }) {
    const message = openAiChat.rewrite(data, edit);
    if (!isFields(message) || JSON.stringify(message) === JSON.stringify(data)) return message;
    return without(message, ...SIDECARS);
  },
};

function plainCall({ id, function: tool }: Fields): Fields {
  const { name, arguments: input }: Fields = isFields(tool) ? tool : {};
  return { id, name, input: (typeof input === "string" && parseJson(input)) || input };
}

/** A message with only the fields that providers take. */
export function onTheWire(message: Fields): Fields {
  const { role, content, api_content, tool_call_id, reasoning_content, reasoning_details } = message;
  const calls = blocksOf(message.tool_calls).map(({ id, type, function: tool }) => ({ id, type, function: tool }));
  const fields = { role, content: api_content ?? content, tool_call_id, reasoning_content, reasoning_details };
  return calls.length > 0 ? { ...fields, tool_calls: calls } : fields;
}
