import type { ToolName } from "../../core/recall/tool-names.js";
import type { ToolFactory } from "./define-tool.js";
import { lcmCompileEvidence } from "./lcm-compile-evidence.js";
import { lcmCompute } from "./lcm-compute.js";
import { lcmDescribe } from "./lcm-describe.js";
import { lcmDoctor } from "./lcm-doctor.js";
import { lcmEvidencePack } from "./lcm-evidence-pack.js";
import { lcmExpand } from "./lcm-expand.js";
import { lcmExpandQuery } from "./lcm-expand-query.js";
import { lcmGrep } from "./lcm-grep.js";
import { lcmInspect } from "./lcm-inspect.js";
import { lcmLoadSession } from "./lcm-load-session.js";
import { lcmQueryState } from "./lcm-query-state.js";
import { lcmRecall } from "./lcm-recall.js";
import { lcmRecent } from "./lcm-recent.js";
import { lcmRetrieve } from "./lcm-retrieve.js";
import { lcmStatus } from "./lcm-status.js";
import { sessionSearch } from "./session-search.js";

export const allTools: Readonly<Record<ToolName, ToolFactory>> = {
  session_search: sessionSearch,
  lcm_grep: lcmGrep,
  lcm_recall: lcmRecall,
  lcm_expand: lcmExpand,
  lcm_describe: lcmDescribe,
  lcm_expand_query: lcmExpandQuery,
  lcm_load_session: lcmLoadSession,
  lcm_status: lcmStatus,
  lcm_inspect: lcmInspect,
  lcm_doctor: lcmDoctor,
  lcm_recent: lcmRecent,
  lcm_query_state: lcmQueryState,
  lcm_compute: lcmCompute,
  lcm_evidence_pack: lcmEvidencePack,
  lcm_compile_evidence: lcmCompileEvidence,
  lcm_retrieve: lcmRetrieve,
};
