import { demand, halves, isBlank, isJson, openAiError, Rejection, textOf } from "./rules.mjs";

/** OpenAI Responses, as a reasoning model answers: each reply opens with a reasoning item that belongs to it. */
export const responses = {
  path: "/responses",
  error: openAiError,

  read(body, { stored }) {
    demand(!body.previous_response_id && !body.conversation, "unsupported", "This server keeps no conversations.");
    const given = typeof body.input === "string" ? [{ role: "user", content: body.input }] : body.input;
    const items = given.map((item) => (item.type === "item_reference" ? stored.get(item.id)?.item : item));
    demand(items.every(Boolean), "pairs", "An item reference names no stored item.");
    check(items, stored);
    return {
      head: { model: body.model, tools: body.tools, instructions: body.instructions },
      entries: items.map(entryOf),
      tools: (body.tools ?? []).map((tool) => tool.name),
      maxOutput: body.max_output_tokens ?? 0,
    };
  },

  overflow: () =>
    new Rejection("overflow", "Your input exceeds the context window of this model.", "context_length_exceeded"),

  /** A stream has already begun when the input is found too long. */
  lateOverflow({ message, code }, body) {
    const response = { id: "resp_failed", object: "response", created_at: 1, model: body.model, output: [] };
    return numbered([
      { type: "response.created", response: { ...response, status: "in_progress" } },
      { type: "error", ...openAiError({ message, code }) },
      { type: "response.failed", response: { ...response, status: "failed", error: { code, message } } },
    ]);
  },

  reply({ text, calls }, { id, body, usage, stored }) {
    const reasoning = { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: `sealed-${id}` };
    const content = [{ type: "output_text", text, annotations: [], logprobs: [] }];
    const output = [
      reasoning,
      ...(text ? [{ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content }] : []),
      ...calls.map((call) => ({
        type: "function_call",
        id: `fc_${call.id}`,
        call_id: call.id,
        name: call.name,
        arguments: JSON.stringify(call.input),
        status: "completed",
      })),
    ];
    for (const item of output) stored.set(item.id, { item, reasoning: reasoning.id });
    return {
      id: `resp_${id}`,
      object: "response",
      created_at: 1,
      model: body.model,
      status: "completed",
      output,
      usage: {
        input_tokens: usage.prompt,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens: usage.output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: usage.prompt + usage.output,
      },
    };
  },

  events: (response) =>
    numbered([
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...response.output.flatMap(itemEvents),
      { type: "response.completed", response },
    ]),
};

const numbered = (events) => events.map((event, sequence_number) => ({ ...event, sequence_number }));

function itemEvents(item, output_index) {
  const at = { item_id: item.id, output_index };
  const around = (empty, ...events) => [
    { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
    ...events,
    { type: "response.output_item.done", output_index, item },
  ];
  if (item.type === "reasoning") return around({});
  if (item.type === "function_call") {
    return around(
      { arguments: "", status: "in_progress" },
      ...halves(item.arguments).map((delta) => ({ type: "response.function_call_arguments.delta", ...at, delta })),
      { type: "response.function_call_arguments.done", ...at, arguments: item.arguments },
    );
  }
  const [part] = item.content;
  const within = { ...at, content_index: 0 };
  return around(
    { content: [], status: "in_progress" },
    { type: "response.content_part.added", ...within, part: { ...part, text: "" } },
    ...halves(part.text).map((delta) => ({ type: "response.output_text.delta", ...within, delta })),
    { type: "response.output_text.done", ...within, text: part.text },
    { type: "response.content_part.done", ...within, part },
  );
}

function entryOf(item) {
  if (item.type === "reasoning") return { role: "assistant", text: "", reasoning: item.id };
  if (item.type === "function_call_output") return { role: "tool", text: textOf(item.output), answers: item.call_id };
  if (item.type !== "function_call") return { role: item.role, text: textOf(item.content) };
  return { role: "assistant", text: "", calls: [{ id: item.call_id, name: item.name, input: item.arguments }] };
}

function check(items, stored) {
  const open = new Set();
  const reasoned = new Set();
  for (const [index, item] of items.entries()) {
    if (item.type === "reasoning") {
      const next = items[index + 1];
      const isFollowed = next?.type === "function_call" || next?.role === "assistant";
      demand(isFollowed, "reasoning", `Item '${item.id}' of type 'reasoning' lacks its required following item.`);
      reasoned.add(item.id);
    } else if (item.type === "function_call") {
      demand(isJson(item.arguments), "arguments", `The arguments of ${item.call_id} are not JSON.`);
      open.add(item.call_id);
    } else if (item.type === "function_call_output") {
      demand(open.delete(item.call_id), "pairs", `No tool call found for the output of ${item.call_id}.`);
    } else {
      demand(!isBlank(textOf(item.content)), "blank", `A ${item.role} message has no content.`);
      const kinds =
        item.role === "assistant" ? ["output_text", "refusal"] : ["input_text", "input_image", "input_file"];
      const isSpelt = typeof item.content === "string" || item.content.every(({ type }) => kinds.includes(type));
      demand(isSpelt, "content", `The content of a ${item.role} message must be one of ${kinds}.`);
    }
    const needed = stored.get(item.id)?.reasoning;
    demand(!needed || reasoned.has(needed), "reasoning", `Item '${item.id}' lacks its required 'reasoning' item.`);
  }
  demand(open.size === 0, "pairs", `No tool output found for function call ${[...open]}.`);
  const first = items.find(({ role }) => role !== "system" && role !== "developer");
  demand(first?.role === "user", "order", "The conversation must open with a user message.");
}
