import { ChatOpenAI } from "@langchain/openai";
import { createAgent } from "langchain";
import { createEngine } from "tidemark";
import { tidemarkMiddleware } from "tidemark/langchain";

export const engine = await createEngine({ contextWindow: 16_000 });
const middleware = [tidemarkMiddleware(engine, { owner: ({ user_id }) => user_id })];

export function ask(messages, tools) {
  const agent = createAgent({ model: new ChatOpenAI("gpt-4.1"), tools, middleware });
  return agent.invoke(
    { messages },
    { configurable: { thread_id: "chat-42", user_id: "user-7" }, recursionLimit: 1000 },
  );
}
