import { openAiChat } from "../adapters/formats/openai-chat.js";
import { digestOf, formatBrief } from "../core/brief/index.js";
import { decodeMessage } from "./archive/stored-message.js";

export function brief(messages: readonly unknown[], { maxTokens = 2000 } = {}): string {
  const decoded = messages.map((data, index) => ({
    ...decodeMessage(openAiChat, data, `messages[${index}]`),
    id: index + 1,
  }));
  return formatBrief([digestOf(decoded, { maxTokens })], { maxTokens });
}
