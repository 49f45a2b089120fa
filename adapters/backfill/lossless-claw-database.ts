import { type Fields, isFields, parseJson } from "../../core/transcript/json.js";
import { textBlock } from "../formats/content.js";
import { inPiSpelling } from "../formats/recorded/pi-spelling.js";
import type { RecordedSession } from "../formats/recorded/recording.js";
import { OWN_SUMMARY, type SkipLog } from "../formats/recorded/skip-log.js";
import { Transcript } from "../formats/recorded/transcript.js";
import { groupBy, type SourceDatabase } from "./source-database.js";

export const isLosslessClawDatabase = (source: SourceDatabase): boolean =>
  source.has("conversations", "conversation_id") &&
  source.has("messages", "message_id", "conversation_id", "seq", "role", "content");

/** The database of lossless-claw, OpenClaw's context engine. Its messages become pi messages again. */
export function readLosslessClawDatabase(source: SourceDatabase, skips: SkipLog): RecordedSession[] {
  const conversations = new Map(source.rows("conversations").map((row) => [row.conversation_id, row]));
  const parts = groupBy(source.rows("message_parts", "ordinal"), "message_id");
  for (const { summary_id } of source.rows("summaries")) skips.add(OWN_SUMMARY, `summary ${summary_id}`);
  for (const { file_id } of source.rows("large_files")) {
    skips.add("large files kept outside the database, whose references stay", `file ${file_id}`);
  }

  const taken = new Set<unknown>();
  return [...groupBy(source.rows("messages", "conversation_id", "seq"), "conversation_id")].map(([key, rows]) => {
    const transcript = new Transcript("pi", skips);
    for (const row of rows) {
      for (const message of messagesOf(row, parts.get(row.message_id) ?? [])) {
        transcript.add(message, `message ${row.message_id}`, row.created_at);
      }
    }
    const { session_id: name = "openclaw", title, session_key } = conversations.get(key) ?? {};
    // A session that was reset has several conversations.
    const id = taken.has(name) ? `${name}/${key}` : name;
    taken.add(name);
    return transcript.finish({ id, title: title ?? session_key, platform: "openclaw" });
  });
}

const parsed = (cell: unknown): unknown => (typeof cell === "string" ? (parseJson(cell) ?? cell) : cell);

function metadataOf(part: Fields | undefined): Fields {
  const metadata = parsed(part?.metadata);
  return isFields(metadata) ? metadata : {};
}

/** A row has only the text. Its parts have the calls, their ids and, in later versions, each block as it was. */
function messagesOf({ role, content }: Fields, parts: readonly Fields[]): Fields[] {
  const blocks = parts.flatMap((part) => blocksOfPart(part, role));
  const hasText = blocks.some((block) => block.type === "text");
  const isVerbatim = parts.some((part) => metadataOf(part).raw);
  const all = hasText || isVerbatim || !content ? blocks : [textBlock(String(content)), ...blocks];
  if (role !== "tool") {
    const results = all.filter((block) => block.type === "toolResult");
    const own = all.filter((block) => block.type !== "toolResult");
    return [...inPiSpelling({ role, content: own }), ...results.flatMap((block) => inPiSpelling({ content: [block] }))];
  }
  const metadata = metadataOf(parts[0]);
  const cell = (column: string) => parts.find((part) => part[column])?.[column];
  return inPiSpelling({
    role: "toolResult",
    toolCallId: metadata.toolCallId ?? cell("tool_call_id") ?? "",
    toolName: metadata.toolName ?? cell("tool_name") ?? "",
    content: all,
    isError: metadata.isError === true || Boolean(cell("tool_error")),
  });
}

function blocksOfPart(part: Fields, role: unknown): Fields[] {
  const { raw } = metadataOf(part);
  if (isFields(raw) && typeof raw.type === "string") return [raw];
  const { part_type: type, text_content: text } = part;
  if (type === "reasoning") return text ? [{ type: "thinking", thinking: text }] : [];
  if (type !== "tool") return text ? [textBlock(String(text))] : [];

  const [id, name] = [part.tool_call_id ?? "", part.tool_name ?? ""];
  const cell = part.tool_output ?? part.tool_error ?? (role === "tool" ? text : undefined);
  const output = typeof parsed(cell) === "string" ? parsed(cell) : cell;
  if (role === "tool") return output ? [textBlock(String(output))] : [];
  return [
    { type: "toolCall", id, name, arguments: parsed(part.tool_input) ?? {} },
    ...(output ? [{ type: "toolResult", toolCallId: id, name, output, isError: Boolean(part.tool_error) }] : []),
  ];
}
