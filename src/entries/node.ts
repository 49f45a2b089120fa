export { type ConfigSources, loadConfig } from "../../adapters/config/load-config.js";
export { type LocalEmbedderOptions, localEmbedder } from "../../adapters/models/local-embedder.js";
export { folderSink } from "../../adapters/sinks/folder-sink.js";
export { type FileStoreOptions, fileStore } from "../../adapters/storage/file-store.js";
export { type ImportOptions, importHistory } from "../backfill/import-history.js";
export type { ImportReport } from "../backfill/run-import.js";
