export { createFetch, type FetchOptions } from "../../adapters/hosts/fetch/create-fetch.js";
export { type ProviderTools, providerTools } from "../../adapters/hosts/fetch/provider-tools.js";
export { prepareAndSend } from "../../adapters/hosts/shared/prepare-and-send.js";
