import { Agent, OpenAIProvider, run } from "@openai/agents";
import { createEngine } from "tidemark";
import { tidemarkModel, tidemarkTools } from "tidemark/openai-agents";

export const engine = await createEngine({ contextWindow: 16_000 });
const session = engine.session("chat-42", { owner: "user-7" });
const model = tidemarkModel(await new OpenAIProvider().getModel("gpt-5"), session);

export function ask(input, ownTools) {
  const agent = new Agent({ name: "Assistant", model, tools: [...ownTools, ...tidemarkTools(session)] });
  return run(agent, input, { maxTurns: 500 });
}
