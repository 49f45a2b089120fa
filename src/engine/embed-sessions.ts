import { callback, name, port } from "../../adapters/config/codecs.js";
import { optional } from "../../adapters/config/setting.js";
import type { EmbedOptions, EmbedProgress } from "../../core/ports/embedder.js";
import { checkOptions, type Runtime } from "./runtime.js";

const embedOptions = {
  owner: optional(name, ""),
  id: optional(name, ""),
  onProgress: optional(callback<(progress: EmbedProgress) => void>(), ""),
  signal: optional(port<AbortSignal>("an AbortSignal", "addEventListener"), ""),
};

/** `engine.embed`. */
export async function embedSessions(runtime: Runtime, options?: EmbedOptions): Promise<EmbedProgress> {
  const { id, owner: named, ...rest } = checkOptions(embedOptions, options);
  const owner = named ?? (id === undefined ? undefined : (runtime.settings.owner ?? ""));
  const { backfill } = await import("../on-demand.js");
  return backfill(runtime, { id, owner, ...rest });
}
