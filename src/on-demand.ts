// What an engine with the default settings never runs. Reach it only with `import()`, so that a page does not load it.
// It is one module because each further one makes bundlers cut the rest into more pieces, which compress worse.

export { exportSession } from "./archive/export-session.js";
export { extendChain } from "./checkpoint/extend-chain.js";
export { readCheckpoints } from "./checkpoint/read-checkpoints.js";
export { modelRungs } from "./compaction/model-rungs.js";
export { tryRung } from "./compaction/try-rung.js";
export { createCountingSession } from "./notices/counting-session.js";
export { embedSessions } from "./recall/meaning/backfill.js";
export { Meaning } from "./recall/meaning/meaning.js";
export { allTools } from "./tools/all-tools.js";
