import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, wrapLanguageModel } from "ai";
import { createEngine } from "tidemark";
import { tidemarkMiddleware, tidemarkTools } from "tidemark/ai-sdk";

export const engine = await createEngine({ contextWindow: 16_000 });
const session = engine.session("chat-42", { owner: "user-7" });
const openai = createOpenAI();
const model = wrapLanguageModel({ model: openai("gpt-5"), middleware: tidemarkMiddleware(session) });

export const ask = (messages, ownTools) =>
  generateText({ model, messages, tools: { ...ownTools, ...tidemarkTools(session) }, stopWhen: stepCountIs(500) });
