import { findSources } from "../../adapters/backfill/find-sources.js";
import { checkOptions } from "../../adapters/config/check-options.js";
import { callback, flag, name } from "../../adapters/config/codecs.js";
import type { EngineOptions } from "../../adapters/config/schema/index.js";
import { optional, setting } from "../../adapters/config/setting.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Store } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import { openRuntime } from "../engine/runtime.js";
import { planImport } from "./plan-import.js";
import { type ImportReport, runImport } from "./run-import.js";

/** The engine's own options, of which `store`, `owner` and the privacy settings matter here, and these. */
export type ImportOptions = EngineOptions & {
  readonly store: Store;
  /** Reports what would be added, and adds nothing. */
  readonly dryRun?: boolean | undefined;
  /** The id for the conversation in place of its own, if there is only one. */
  readonly sessionId?: string | undefined;
  /** Counts messages. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
};

const ownOptions = {
  dryRun: setting(flag, false, ""),
  sessionId: optional(name, ""),
  onProgress: optional(callback<(done: number, total: number) => void>(), ""),
};

/**
 * Archives the conversations in a file or folder: recorded sessions, exports, and the databases of Hermes and
 * lossless-claw. The source is only read, and a second run adds only what is new. Opens the store, and closes it.
 */
export async function importHistory(path: string, options: ImportOptions): Promise<ImportReport> {
  if (typeof path !== "string" || !options?.store) {
    const [what, value] = typeof path === "string" ? ["a store", options?.store] : ["a path", path];
    throw new TidemarkError(
      "INVALID_OPTION",
      `importHistory(path, { store }): expected ${what}, got ${showValue(value)}.`,
    );
  }
  const { dryRun, sessionId, onProgress, ...engineOptions } = options;
  const own = checkOptions(ownOptions, { dryRun, sessionId, onProgress });
  const plan = await planImport(await findSources(path), own.sessionId);
  const runtime = await openRuntime(engineOptions);
  try {
    return await runImport(runtime, plan, { isDryRun: own.dryRun, owner: options.owner, onProgress: own.onProgress });
  } finally {
    await runtime.close();
  }
}
