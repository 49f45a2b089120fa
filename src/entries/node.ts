export { type FileStoreOptions, fileStore } from "../../adapters/storage/file-store.js";
