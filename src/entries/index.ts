export type { EngineOptions } from "../../adapters/config/schema/index.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "../../adapters/models/openai-embedder.js";
export { type OpenAiSummarizerOptions, openAiSummarizer } from "../../adapters/models/openai-summarizer.js";
export { ctxSink } from "../../adapters/sinks/ctx-sink.js";
export { TidemarkError } from "../../adapters/tidemark-error.js";
export type { BriefReport, ToolRule } from "../../core/brief/index.js";
export type {
  BlockAddress,
  Checkpoint,
  CheckpointBlock,
  CheckpointChain,
  CheckpointSink,
} from "../../core/ports/checkpoint.js";
export type { Compaction, Fallback } from "../../core/ports/compaction.js";
export type { Embedder, EmbedderCall, EmbedOptions, EmbedProgress } from "../../core/ports/embedder.js";
export type { ModelReply, Resend, Summarizer } from "../../core/ports/models.js";
export type { SearchHit, SearchOptions, Tool } from "../../core/ports/recall.js";
export type {
  CompactOptions,
  Engine,
  EngineEvent,
  Fill,
  FormatName,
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
export { type BriefOptions, brief } from "../brief.js";
export { createEngine } from "../engine/create-engine.js";
