import { type Fields, isFields } from "../../../core/transcript/json.js";
import { blocksOf } from "../../formats/content.js";
import { openAiResponses } from "../../formats/openai-responses.js";
import type { Reply } from "../shared/reply.js";
import { refuseServerHistory } from "../shared/server-history.js";
import { END, type Wire } from "./wire.js";

const OPENING = new Set<unknown>(["response.created", "response.queued", "response.in_progress"]);

export const responsesWire: Wire = {
  path: "/responses",
  format: openAiResponses,
  field: "input",

  read({ input, instructions, tools, text, max_output_tokens, previous_response_id, conversation }) {
    refuseServerHistory({ previous_response_id, conversation });
    const messages = typeof input === "string" ? [{ role: "user", content: input }] : input;
    return Array.isArray(messages)
      ? {
          messages,
          system: instructions,
          tools,
          output: isFields(text) ? text.format : undefined,
          maxOutputTokens: max_output_tokens,
        }
      : undefined;
  },

  reply,

  assemble() {
    // Some servers leave the output out of the last event.
    const items: unknown[] = [];
    return (event) => {
      if (event === END) return undefined;
      if (event.type === "response.output_item.done") items.push(event.item);
      const isLast = event.type === "response.completed" || event.type === "response.incomplete";
      if (!isLast || !isFields(event.response)) return undefined;
      return reply(blocksOf(event.response.output).length > 0 ? event.response : { ...event.response, output: items });
    };
  },

  isOpening: (event) => OPENING.has(event.type),
};

function reply({ output, usage, status, incomplete_details: details }: Fields): Reply {
  return {
    messages: blocksOf(output),
    usage,
    finish: isFields(details) ? details.reason : status,
  };
}
