import { readHermesSession } from "../formats/recorded/hermes.js";
import type { RecordedSession } from "../formats/recorded/recording.js";
import type { SkipLog } from "../formats/recorded/skip-log.js";
import { groupBy, type SourceDatabase } from "./source-database.js";

export const isHermesDatabase = (source: SourceDatabase): boolean =>
  source.has("sessions", "id") && source.has("messages", "id", "session_id", "role", "content", "timestamp");

/** Hermes Agent's state.db. */
export function readHermesDatabase(source: SourceDatabase, skips: SkipLog): RecordedSession[] {
  const sessions = new Map(source.rows("sessions").map((session) => [session.id, session]));
  const prompts = new Map(source.rows("system_prompts").map(({ hash, prompt }) => [hash, prompt]));
  return [...groupBy(source.rows("messages", "id"), "session_id")].map(([id, rows]) => {
    const session = sessions.get(id) ?? { id };
    return readHermesSession(
      { ...session, system_prompt: session.system_prompt ?? prompts.get(session.system_prompt_hash) },
      rows.map((value) => ({ value, place: `message ${value.id}` })),
      skips,
    );
  });
}
