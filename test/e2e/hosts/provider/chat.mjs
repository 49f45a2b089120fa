import { demand, halves, isBlank, isJson, openAiError, Rejection, textOf } from "./rules.mjs";

/** OpenAI Chat Completions, with the role order that local chat templates insist on. */
export const chat = {
  path: "/chat/completions",
  error: openAiError,

  read(body, { alternation }) {
    const entries = body.messages.map(({ role, content, tool_calls, tool_call_id }) => ({
      role: role === "developer" ? "system" : role,
      text: textOf(content),
      calls: tool_calls?.map(({ id, function: tool }) => ({ id, name: tool.name, input: tool.arguments })),
      answers: tool_call_id,
    }));
    check(entries, alternation);
    return {
      head: { model: body.model, tools: body.tools },
      entries,
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      maxOutput: body.max_completion_tokens ?? body.max_tokens ?? 0,
    };
  },

  overflow: (prompt, output, window) =>
    new Rejection(
      "overflow",
      `This model's maximum context length is ${window} tokens. However, ${
        output > 0
          ? `you requested ${prompt + output} tokens (${prompt} in the messages, ${output} in the completion)`
          : `your messages resulted in ${prompt} tokens`
      }.`,
      "context_length_exceeded",
    ),

  reply({ text, calls }, { id, body, usage }) {
    const toolCalls = calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    }));
    const message = { role: "assistant", content: text ?? null, refusal: null, annotations: [] };
    return {
      id: `chatcmpl-${id}`,
      object: "chat.completion",
      created: 1,
      model: body.model,
      choices: [
        calls.length > 0
          ? { index: 0, message: { ...message, tool_calls: toolCalls }, finish_reason: "tool_calls" }
          : { index: 0, message, finish_reason: "stop" },
      ],
      usage: {
        prompt_tokens: usage.prompt,
        completion_tokens: usage.output,
        total_tokens: usage.prompt + usage.output,
        prompt_tokens_details: { cached_tokens: usage.cached },
      },
    };
  },

  events({ choices: [{ message, finish_reason }], usage, ...rest }, body) {
    const frame = { ...rest, object: "chat.completion.chunk" };
    const chunk = (delta, finish_reason = null) => ({ ...frame, choices: [{ index: 0, delta, finish_reason }] });
    return [
      chunk({ role: "assistant", content: message.content === null ? null : "" }),
      ...(message.content ? halves(message.content).map((content) => chunk({ content })) : []),
      ...(message.tool_calls ?? []).flatMap((call, index) => [
        chunk({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] }),
        ...halves(call.function.arguments).map((half) =>
          chunk({ tool_calls: [{ index, function: { arguments: half } }] }),
        ),
      ]),
      chunk({}, finish_reason),
      ...(body.stream_options?.include_usage ? [{ ...frame, choices: [], usage }] : []),
      "[DONE]",
    ];
  },
};

function check(entries, alternation) {
  const open = new Set();
  let previous = "system";
  for (const { role, text, calls = [], answers } of entries) {
    if (role === "tool") {
      demand(open.delete(answers), "pairs", `The tool message for ${answers} follows no call with that id.`);
    } else {
      demand(open.size === 0, "pairs", `No tool message answers ${[...open]}.`);
      demand(!isBlank(text) || calls.length > 0, "blank", `A ${role} message has no content.`);
      const allowed = { system: ["system"], user: ["system", "assistant"], assistant: ["user", "tool"] }[role];
      demand(
        allowed && (!alternation || allowed.includes(previous)),
        "order",
        `Unexpected role '${role}' after role '${previous}'.`,
      );
    }
    for (const { id, input } of calls) {
      demand(isJson(input), "arguments", `The arguments of ${id} are not JSON.`);
      open.add(id);
    }
    previous = role;
  }
  demand(open.size === 0, "pairs", `No tool message answers ${[...open]}.`);
  demand(previous === "user" || previous === "tool", "order", "The last message must be a user's or a tool's.");
}
