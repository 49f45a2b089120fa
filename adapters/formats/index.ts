import type { Format } from "../../core/ports/format.js";
import { anthropic } from "./anthropic.js";
import { openAiChat } from "./openai-chat.js";

/** Every format that an archive may hold. None of them needs its framework to be installed. */
export const builtInFormats: readonly Format[] = [openAiChat, anthropic];
