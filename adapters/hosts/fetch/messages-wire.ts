import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { anthropic } from "../../formats/anthropic.js";
import { blocksOf, without } from "../../formats/content.js";
import type { Reply } from "../shared/reply.js";
import { refuseServerHistory } from "../shared/server-history.js";
import { END, type Wire } from "./wire.js";

export const messagesWire: Wire = {
  path: "/messages",
  format: anthropic,
  field: "messages",

  read({ messages, system, tools, output_config: config, output_format, max_tokens, thread }) {
    if (!Array.isArray(messages)) return undefined;
    refuseServerHistory({ thread });
    const output = isFields(config) ? config.format : output_format;
    return { messages, system, tools, output, maxOutputTokens: max_tokens };
  },

  reply,

  assemble() {
    const blocks = new Map<unknown, Fields>();
    let usage: Fields = {};
    let stopReason: unknown;
    return (event) => {
      if (event === END) return undefined;
      const { type, index, message, content_block: block, delta } = event;
      if (type === "message_start" && isFields(message)) usage = withCounts(usage, message.usage);
      if (type === "content_block_start" && isFields(block)) blocks.set(index, block);
      if (type === "content_block_delta" && isFields(delta))
        blocks.set(index, withDelta(blocks.get(index) ?? {}, delta));
      if (type === "message_delta" && isFields(delta)) {
        usage = withCounts(usage, event.usage);
        stopReason = delta.stop_reason;
      }
      if (type !== "message_stop") return undefined;
      return reply({ content: Array.from(blocks.values(), withInput), usage, stop_reason: stopReason });
    };
  },
};

function reply({ content, usage, stop_reason }: Fields): Reply {
  return { messages: [{ role: "assistant", content }], usage, finish: stop_reason };
}

/** A later event gives null for the counts that have not changed. */
const withCounts = (usage: Fields, counts: unknown): Fields => ({
  ...usage,
  ...Object.fromEntries(Object.entries(isFields(counts) ? counts : {}).filter(([, count]) => count !== null)),
});

function withDelta(block: Fields, delta: Fields): Fields {
  if (delta.type === "citations_delta") return { ...block, citations: [...blocksOf(block.citations), delta.citation] };
  const pieces = Object.entries(without(delta, "type")).filter(([, piece]) => typeof piece === "string");
  return { ...block, ...Object.fromEntries(pieces.map(([key, piece]) => [key, `${block[key] ?? ""}${piece}`])) };
}

const withInput = ({ partial_json: json, ...block }: Fields): Fields =>
  typeof json === "string" ? { ...block, input: parseJson(json) ?? block.input } : block;
