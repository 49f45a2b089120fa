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

/**
 * Names conversations after their files, for one import. Many files are called `chat.json`, so a name that another
 * conversation holds is passed over: for the file's path, and then for that with a number.
 */
export function sessionNamer(runtime: Runtime) {
  const given = new Set<string>();

  return async function nameOf({ source, recorded, place }: Nameless, owner: string | undefined): Promise<string> {
    async function holder(id: string): Promise<"none" | "same" | "other"> {
      if (given.has(id)) return "other";
      const context = sessionContext(runtime, id, { owner });
      const { headers } = await context.archive.state(id);
      if (headers.length === 0) return "none";
      const { copies } = readInput(context, recorded.messages, runtime.formats.get(recorded.format));
      const stored = printsOf(headers.filter(({ role }) => role !== "system"));
      return mostlyShared(stored, printsOf(copies.filter(({ isSystem }) => !isSystem))) ? "same" : "other";
    }

    const name = source.id ?? source.name;
    const suffix = place === undefined ? "" : `/${place}`;
    // The file may have held only its first conversation when it was last imported.
    let id = place === 1 && (await holder(name)) === "same" ? name : name + suffix;
    for (let tries = 1; (await holder(id)) === "other"; tries++) {
      id = `${source.name}${tries > 1 ? `-${tries}` : ""}${suffix}`;
    }
    given.add(id);
    return id;
  };
}

const printsOf = (messages: readonly { readonly print: string }[]) => new Set(messages.map(({ print }) => print));

/** A file that grew or was edited shares most of the shorter side. Two chats that open alike do not. */
function mostlyShared(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const shorter = Math.min(a.size, b.size);
  return shorter === 0 || [...a].filter((print) => b.has(print)).length > shorter / 2;
}
