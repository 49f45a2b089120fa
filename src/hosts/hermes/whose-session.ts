import type { SessionOptions } from "../../../core/ports/session.js";
import type { SessionInfo } from "../../../core/ports/store.js";
import { byRecency } from "../../archive/archive.js";

interface Speaker {
  readonly platform: string;
  /** Empty if the turn has none. Null until a turn has begun, since Hermes only names the sender then. */
  readonly sender: string | number | null;
}

export interface Speakers extends Speaker {
  readonly id: string | null;
  /** Who began the session, as a gateway noted in Hermes' database. */
  readonly creator?: Speaker | null;
}

/** Where whoever speaks is the person who runs Hermes. */
const LOCAL_PLATFORMS = ["cli", "tui", "acp", "desktop"];

/** The owner and platform of a call. `archived` lists the sessions of all owners that have an id. */
export async function whoseSession(
  speakers: Speakers,
  operator: string,
  archived: (id: string) => Promise<SessionInfo[]>,
): Promise<SessionOptions> {
  // A gateway compacts between turns, with an agent that knows neither sender nor platform.
  const isBetweenTurns = speakers.sender === null;
  const [latest] = isBetweenTurns && speakers.id ? byRecency(await archived(speakers.id)) : [];
  if (latest) return { owner: latest.owner || undefined, platform: latest.platform };

  const { platform, sender } = (isBetweenTurns && speakers.creator) || speakers;
  if (sender) return { owner: `${platform}:${sender}`, platform };
  // Cron jobs, subagents and the like act for somebody unknown, so they get no owner and see only themselves.
  return { owner: LOCAL_PLATFORMS.includes(platform) ? operator : undefined, platform };
}
