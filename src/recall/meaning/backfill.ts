import { checkOptions } from "../../../adapters/config/check-options.js";
import { callback, name, port } from "../../../adapters/config/codecs.js";
import { optional } from "../../../adapters/config/setting.js";
import { TidemarkError } from "../../../adapters/tidemark-error.js";
import type { EmbedOptions, EmbedProgress } from "../../../core/ports/embedder.js";
import { sumOf } from "../../../core/sum-of.js";
import { byRecency } from "../../archive/archive.js";
import { untilAborted } from "../../engine/abort.js";
import type { Runtime } from "../../engine/runtime.js";
import { START } from "./vector-rows.js";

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
  return backfill(runtime, { id, owner, ...rest });
}

/** Embeds what the sessions lack, the most recently active first. It looks at every block, so it also mends them. */
export async function backfill(
  { meaning, queues, store, privacy }: Runtime,
  { owner, id, onProgress, signal }: EmbedOptions,
): Promise<EmbedProgress> {
  queues.assertOpen();
  if (!meaning) throw new TidemarkError("INVALID_OPTION", "embed needs an engine with an embedder and an archive.");
  const listed = await store.list({ ...(owner !== undefined && { owner }), ...(id !== undefined && { id }) });
  if (id !== undefined && listed.length === 0) throw new TidemarkError("NOT_FOUND", `There is no session "${id}".`);
  const sessions = byRecency(listed).filter(
    (info) => info.messages > 0 && privacy.accessOf(info.id, info.platform) === "write",
  );
  let progress = { done: 0, total: sumOf(sessions, ({ messages }) => messages), added: 0 };
  // Stored vectors can only be judged once the model's dimensions are known.
  if (sessions.length > 0) await untilAborted(meaning.probe(), signal);

  for (const { owner, id, messages } of sessions) {
    const before = progress;
    for (let batch = { position: START, added: 0, isLast: false }; !batch.isLast; ) {
      batch = await meaning.indexer.batch({ owner, id }, batch.position, signal);
      // The session may have grown, or been deleted.
      const done = batch.position.message;
      const total = before.total - messages + (batch.isLast ? done : Math.max(done, messages));
      progress = { done: before.done + done, total, added: progress.added + batch.added };
      onProgress?.(progress);
    }
  }
  return progress;
}
