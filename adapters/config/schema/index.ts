import type { CountTokens } from "../../../core/fill/estimate-tokens.js";
import type { EngineEvent } from "../../../core/ports/session.js";
import type { Store } from "../../../core/ports/store.js";
import { callback, name, port, whole } from "../codecs.js";
import { type Given, optional, type Resolved, setting } from "../setting.js";
import { briefSchema } from "./brief.js";
import { checkpointSchema } from "./checkpoint.js";
import { compactionSchema } from "./compaction.js";
import { ladderSchema } from "./ladder.js";
import { noticesSchema } from "./notices.js";
import { privacySchema } from "./privacy.js";
import { recallSchema } from "./recall.js";
import { timeSchema } from "./time.js";

/** The one source of the options' types, defaults and reference page. */
export const schema = {
  contextWindow: optional(whole(1), "The model's window, in tokens. Needed here or in each `prepare`."),
  maxOutputTokens: setting(whole(0), 0, "Tokens of the window to reserve for the reply."),
  owner: optional(name, "The owner of sessions that name none."),
  store: optional(
    port<Store>("a store, such as fileStore(path)", "open"),
    "Where the archive lives. Default: sql.js in memory.",
  ),
  countTokens: optional(callback<CountTokens>(), "An exact token counter for text, in place of the estimate."),
  onEvent: optional(callback<(event: EngineEvent) => void>(), "Receives compactions, notices and warnings."),
  now: optional(callback<() => number | Date>(), "The clock. Default: `Date.now`."),
  ...compactionSchema,
  brief: briefSchema,
  notices: noticesSchema,
  ...ladderSchema,
  checkpoint: checkpointSchema,
  ...recallSchema,
  ...timeSchema,
  ...privacySchema,
};

export type EngineOptions = Given<typeof schema>;
export type Settings = Resolved<typeof schema>;
