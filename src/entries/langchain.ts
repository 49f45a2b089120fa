export {
  type MiddlewareOptions as TidemarkMiddlewareOptions,
  tidemarkMiddleware,
} from "../../adapters/hosts/langchain/middleware.js";
