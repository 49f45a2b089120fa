export { type DurableStorage, durableObjectStore } from "../../adapters/storage/durable-object-store.js";
