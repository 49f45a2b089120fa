export { type MiddlewareOptions, tidemarkMiddleware } from "../../adapters/hosts/langchain/middleware.js";
