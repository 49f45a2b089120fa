import OpenAI from "openai";
import { createEngine } from "tidemark";
import { prepareAndSend, providerTools } from "tidemark/fetch";

export const engine = await createEngine({ contextWindow: 16_000 });
const session = engine.session("chat-42", { owner: "user-7" });
const client = new OpenAI();
const recall = providerTools(session);

export async function ask(messages, ownTools, runOwnTool) {
  const tools = [...ownTools, ...recall.definitions];
  const send = (view) => client.chat.completions.create({ model: "gpt-5", messages: view, tools });
  for (;;) {
    const { choices, usage } = await prepareAndSend(session, messages, send, { tools });
    const { message } = choices[0];
    messages.push(message);
    await session.observe(usage);
    await session.record(messages);
    if (!message.tool_calls) return message.content;
    for (const call of message.tool_calls) messages.push((await recall.run(call)) ?? (await runOwnTool(call)));
  }
}
