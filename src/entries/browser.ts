// The root's exports are here too, so that a page with no bundler needs one file.
export { indexedDbStore } from "../../adapters/storage/indexed-db-store.js";
export * from "./index.js";
