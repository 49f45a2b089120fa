import { itemFormat } from "./response-items.js";

/** The input items of OpenAI's Responses API, which are also what Codex records. */
export const openAiResponses = itemFormat("openai-responses", (role, content) => ({ type: "message", role, content }));
