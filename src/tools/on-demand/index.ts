// The work of the tools outside the default set, which they `import()` at their first call. It is one module, because
// each further one makes bundlers cut the code that all engines load into more pieces.

export { diagnoseSession } from "../../recall/doctor.js";
export { inspectSession } from "../../recall/inspect-session.js";
export { compileEvidence } from "./compile-evidence.js";
export { compute } from "./compute.js";
export { describe } from "./describe.js";
export { expandQuery } from "./expand-query.js";
export { packEvidence } from "./pack-evidence.js";
export { queryState } from "./query-state.js";
export { recent } from "./recent.js";
export { retrieve } from "./retrieve.js";
