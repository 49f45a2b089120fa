export { tidemarkExtension } from "../hosts/tidemark-extension.js";
