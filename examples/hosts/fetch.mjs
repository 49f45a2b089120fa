import OpenAI from "openai";
import { createEngine } from "tidemark";
import { createFetch, providerTools } from "tidemark/fetch";

export const engine = await createEngine({ contextWindow: 16_000 });
const session = engine.session("chat-42", { owner: "user-7" });
const client = new OpenAI({ fetch: createFetch(session) });
const recall = providerTools(session);

export async function ask(messages, ownTools, runOwnTool) {
  const tools = [...ownTools, ...recall.definitions];
  for (;;) {
    const { choices } = await client.chat.completions.create({ model: "gpt-5", messages, tools });
    const { message } = choices[0];
    messages.push(message);
    if (!message.tool_calls) return message.content;
    for (const call of message.tool_calls) messages.push((await recall.run(call)) ?? (await runOwnTool(call)));
  }
}
