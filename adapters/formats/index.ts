import type { Format } from "../../core/ports/format.js";
import { aiSdk } from "./ai-sdk.js";
import { anthropic } from "./anthropic.js";
import { langChain } from "./langchain.js";
import { openAiAgents } from "./openai-agents.js";
import { openAiChat } from "./openai-chat.js";
import { openAiResponses } from "./openai-responses.js";
import { pi } from "./pi.js";

/** Every format that an archive may hold. None of them needs its framework to be installed. */
export const builtInFormats: readonly Format[] = [
  openAiChat,
  openAiResponses,
  anthropic,
  aiSdk,
  pi,
  langChain,
  openAiAgents,
];
