import { canonical, demand, digest, halves, isBlank, Rejection, textOf } from "./rules.mjs";

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

/** Anthropic Messages. Thinking is signed for the exact prefix that it was written after. */
export const messages = {
  path: "/messages",
  error: ({ message }) => ({ type: "error", error: { type: "invalid_request_error", message } }),

  read(body, { alternation }) {
    demand(!body.thread, "unsupported", "This server keeps no threads.");
    const markers = JSON.stringify(body).match(/"cache_control":\{/g)?.length ?? 0;
    demand(markers <= 4, "markers", `At most 4 blocks may have cache_control. Found ${markers}.`);
    checkTurns(body.messages, alternation);
    const head = { model: body.model, tools: body.tools, system: textOf(body.system) };
    const entries = body.messages.flatMap(({ role, content }) =>
      blocksOf(content).map((block) => entryOf(role, block)),
    );
    let prefix = digest(canonical(head));
    for (const entry of entries) {
      const isBound = entry.thinking === undefined || entry.signature === digest(prefix + entry.thinking);
      demand(isBound, "thinking", "Invalid `signature` in `thinking` block: it is bound to a different conversation.");
      prefix = digest(prefix + canonical(entry));
    }
    return { head, entries, prefix, tools: (body.tools ?? []).map((tool) => tool.name), maxOutput: body.max_tokens };
  },

  overflow: (prompt, output, window) =>
    new Rejection(
      "overflow",
      prompt > window
        ? `prompt is too long: ${prompt} tokens > ${window} maximum`
        : `input length and \`max_tokens\` exceed context limit: ${prompt} + ${output} > ${window}`,
    ),

  reply({ text, calls }, { id, body, usage, request }) {
    const thinking = `Reply ${id} needs some thought.`;
    const isThinking = body.thinking && body.thinking.type !== "disabled";
    return {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [
        ...(isThinking ? [{ type: "thinking", thinking, signature: digest(request.prefix + thinking) }] : []),
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map((call) => ({ type: "tool_use", ...call })),
      ],
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
      stop_sequence: null,
      usage: {
        input_tokens: usage.prompt - usage.cached,
        cache_read_input_tokens: usage.cached,
        cache_creation_input_tokens: 0,
        output_tokens: usage.output,
      },
    };
  },

  events: ({ content, stop_reason, usage, ...message }) => [
    {
      type: "message_start",
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...content.flatMap(blockEvents),
    {
      type: "message_delta",
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: "message_stop" },
  ],
};

function blockEvents(block, index) {
  const around = (empty, deltas) => [
    { type: "content_block_start", index, content_block: { type: block.type, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
  const pieces = (type, key, text) => halves(text).map((half) => ({ type, [key]: half }));
  if (block.type === "text") return around({ text: "" }, pieces("text_delta", "text", block.text));
  if (block.type === "tool_use") {
    return around({ ...block, input: {} }, pieces("input_json_delta", "partial_json", JSON.stringify(block.input)));
  }
  return around({ thinking: "", signature: "" }, [
    ...pieces("thinking_delta", "thinking", block.thinking),
    { type: "signature_delta", signature: block.signature },
  ]);
}

function entryOf(role, block) {
  if (block.type === "thinking") return { role, text: "", thinking: block.thinking, signature: block.signature };
  if (block.type === "tool_result") return { role: "tool", text: textOf(block.content), answers: block.tool_use_id };
  if (block.type !== "tool_use") return { role, text: block.text ?? "" };
  return { role, text: "", calls: [{ id: block.id, name: block.name, input: block.input }] };
}

function checkTurns(turns, alternation) {
  let open = [];
  let previous = "assistant";
  for (const { role, content } of turns) {
    const blocks = blocksOf(content);
    demand(role === "user" || role === "assistant", "order", `Unexpected role '${role}'.`);
    demand(!alternation || role !== previous, "order", "Roles must alternate, starting with user.");
    const isFilled = blocks.length > 0 && blocks.every((block) => block.type !== "text" || !isBlank(block.text));
    demand(isFilled, "blank", "Text content blocks must contain non-whitespace text.");
    const answered = blocks.filter((block) => block.type === "tool_result").map((block) => block.tool_use_id);
    const isPaired = canonical(answered.toSorted()) === canonical(open.toSorted());
    demand(isPaired, "pairs", `The tool_use ids [${open}] are followed by tool_result blocks for [${answered}].`);
    const areFirst = blocks.slice(0, answered.length).every((block) => block.type === "tool_result");
    demand(areFirst, "order", "tool_result blocks must come before any text.");
    open = blocks.filter((block) => block.type === "tool_use").map((block) => block.id);
    previous = role;
  }
  demand(open.length === 0, "pairs", `The tool_use ids [${open}] have no tool_result blocks.`);
  demand(previous === "user", "order", "The conversation must end with a user message.");
}
