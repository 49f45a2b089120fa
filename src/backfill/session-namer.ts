import type { Source } from "../../adapters/backfill/find-sources.js";
import type { RecordedSession } from "../../adapters/formats/recorded/recording.js";
import { sessionContext } from "../engine/create-engine.js";
import type { Runtime } from "../engine/runtime.js";
import { readInput } from "../turn/input.js";

/** A conversation that has no id of its own, and where it was found. */
interface Nameless {
  readonly source: Source;
  readonly recorded: RecordedSession;
  /** Its place from 1, in a file of several. */
  readonly place: number | undefined;
}

/** A file that grew or was edited shares more than this with its session. Two chats that open alike do not. */
const SAME_SHARE = 0.5;

/**
 * Names conversations after their files, for one import. Many files are called `chat.json`, so a name that another
 * conversation holds is passed over: for the file's path, and then for that with a number.
 */
export function sessionNamer(runtime: Runtime) {
  const given = new Set<string>();

  return async function nameOf({ source, recorded, place }: Nameless, owner: string | undefined): Promise<string> {
    /** How much of this conversation the session holds, from 0 to 1; undefined if there is no such session. */
    async function likeness(id: string): Promise<number | undefined> {
      if (given.has(id)) return 0;
      const context = sessionContext(runtime, id, { owner });
      const { headers } = await context.archive.state(id);
      if (headers.length === 0) return undefined;
      const { copies } = readInput(context, recorded.messages, runtime.formats.get(recorded.format));
      const stored = printsOf(headers.filter(({ role }) => role !== "system"));
      return sharedShare(stored, printsOf(copies.filter(({ isSystem }) => !isSystem)));
    }

    const name = source.id ?? source.name;
    const suffix = place === undefined ? "" : `/${place}`;
    // The file may have held only its first conversation when it was last imported.
    let best = { id: name, share: (place === 1 && (await likeness(name))) || 0 };
    for (let tries = 0; ; tries++) {
      const id = (tries === 0 ? name : `${source.name}${tries > 1 ? `-${tries}` : ""}`) + suffix;
      const share = await likeness(id);
      if (share === undefined) {
        const chosen = best.share > SAME_SHARE ? best.id : id;
        given.add(chosen);
        return chosen;
      }
      if (share > best.share) best = { id, share };
    }
  };
}

const printsOf = (messages: readonly { readonly print: string }[]) => new Set(messages.map(({ print }) => print));

/** The share of the shorter side that both have. */
function sharedShare(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shorter = Math.min(a.size, b.size);
  return shorter === 0 ? 1 : [...a].filter((print) => b.has(print)).length / shorter;
}
