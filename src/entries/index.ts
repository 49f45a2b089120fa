export type { EngineOptions } from "../../adapters/config/schema/index.js";
export { TidemarkError } from "../../adapters/tidemark-error.js";
export type { Compaction } from "../../core/ports/compaction.js";
export type { ModelReply, Resend, Summarizer } from "../../core/ports/models.js";
export type { SearchHit, SearchOptions, Tool } from "../../core/ports/recall.js";
export type {
  CompactOptions,
  Engine,
  EngineEvent,
  Fill,
  Notice,
  PrepareOptions,
  RecordOptions,
  Session,
  SessionListing,
  SessionOptions,
  Turn,
  Warning,
} from "../../core/ports/session.js";
export type { Store } from "../../core/ports/store.js";
export { brief } from "../brief.js";
export { createEngine } from "../engine/create-engine.js";
