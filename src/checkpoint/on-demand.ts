// What only an engine that writes or reads checkpoints loads, with `import()`.

export { checkpointLines } from "../../core/checkpoint/progress.js";
export { Chain } from "./chain.js";
export { ChainWriter } from "./chain-writer.js";
export { readCheckpoints } from "./read-checkpoints.js";
export { SinkCalls } from "./sink-calls.js";
