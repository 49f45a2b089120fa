import { itemFormat } from "./response-items.js";

/** The items of the OpenAI Agents SDK. */
export const openAiAgents = itemFormat("openai-agents", (role, content) =>
  role === "assistant"
    ? { type: "message", role, status: "completed", content: [{ type: "output_text", text: content }] }
    : { type: "message", role, content },
);
