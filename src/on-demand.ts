// What an engine with the default settings never runs. Reach it only with `import()`, so that a page does not load it.
// It is one module because each further one makes bundlers cut the rest into more pieces, which compress worse.

export { checkpointLines } from "../core/checkpoint/progress.js";
export { exportSession } from "./archive/export-session.js";
export { Chain } from "./checkpoint/chain.js";
export { ChainWriter } from "./checkpoint/chain-writer.js";
export { readCheckpoints } from "./checkpoint/read-checkpoints.js";
export { SinkCalls } from "./checkpoint/sink-calls.js";
export { modelRungs } from "./compaction/model-rungs.js";
export { createCountingSession } from "./notices/counting-session.js";
export { embedSessions } from "./recall/meaning/backfill.js";
export { Meaning } from "./recall/meaning/meaning.js";
export { allTools } from "./tools/all-tools.js";
