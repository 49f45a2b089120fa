import type { Skipped } from "../../adapters/formats/recorded/recording.js";
import { SkipLog } from "../../adapters/formats/recorded/skip-log.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { sessionContext } from "../engine/create-engine.js";
import type { Runtime } from "../engine/runtime.js";
import { importSession } from "./import-session.js";
import { type ImportPlan, sizeOf } from "./plan-import.js";
import { sessionNamer } from "./session-namer.js";

export interface ImportedSession {
  readonly id: string;
  readonly owner: string | undefined;
  readonly title: string | undefined;
  /** The file that it came from. */
  readonly source: string;
  /** How many messages the source has for it, and how many of those were new. */
  readonly messages: number;
  readonly added: number;
}

export interface ImportReport {
  readonly sessions: readonly ImportedSession[];
  /** What was left out, by reason, each with the place of its first case. */
  readonly skipped: readonly Skipped[];
}

export interface ImportRun {
  readonly isDryRun: boolean;
  /** Whose the sessions become, whatever an export says; empty for nobody's. */
  readonly owner: string | undefined;
  /** Whose they become if neither `owner` nor an export says. */
  readonly fallbackOwner?: string | undefined;
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

export async function runImport(runtime: Runtime, plan: ImportPlan, run: ImportRun): Promise<ImportReport> {
  if (!runtime.settings.archive)
    throw new TidemarkError("INVALID_OPTION", "archive: it is off, so nothing can be imported.");
  // An export can contradict what is stored, which has to be known before anything is written.
  if (!run.isDryRun)
    await runImport(runtime, { ...plan, sources: plan.exports }, { ...run, isDryRun: true, onProgress: undefined });
  const sessions: ImportedSession[] = [];
  const skips = new SkipLog();
  for (const first of plan.passedOver) skips.add("files with no readable conversation", first);

  const nameOf = sessionNamer(runtime);
  let done = 0;
  for (const source of plan.sources) {
    const recording = await source.read();
    for (const { reason, first, count } of recording.skipped) skips.add(reason, `${source.name}, ${first}`, count);
    for (const [index, recorded] of recording.sessions.entries()) {
      const { title, platform, parent, archived } = recorded;
      const owner = (run.owner ?? (archived ? archived.owner : run.fallbackOwner)) || undefined;
      const place = recording.sessions.length > 1 ? index + 1 : undefined;
      const id = plan.sessionId ?? recorded.id ?? (await nameOf({ source, recorded, place }, owner));
      const context = sessionContext(runtime, id, { owner, title, platform, parent });
      const messages = sizeOf(recorded);
      if (context.runtime.persists) {
        const onStep = (within: number) => run.onProgress?.(done + within, plan.messages);
        const added = await importSession(context, recorded, run.isDryRun, onStep);
        sessions.push({ id, owner, title: context.labels.title, source: source.name, messages, added });
      } else skips.add("sessions that the settings ignore or keep read-only", id);
      done += messages;
      run.onProgress?.(done, plan.messages);
    }
  }
  return { sessions, skipped: skips.all };
}
