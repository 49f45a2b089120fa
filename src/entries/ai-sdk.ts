export { tidemarkMiddleware } from "../../adapters/hosts/ai-sdk/middleware.js";
export { tidemarkTools } from "../../adapters/hosts/ai-sdk/tools.js";
