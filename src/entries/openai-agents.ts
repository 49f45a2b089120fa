export { type ModelOptions as TidemarkModelOptions, tidemarkModel } from "../../adapters/hosts/openai-agents/model.js";
export { tidemarkTools } from "../../adapters/hosts/openai-agents/tools.js";
