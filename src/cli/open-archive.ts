import { fileStore } from "../../adapters/storage/file-store.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { SessionInfo, SessionKey } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import { Archive, byRecency } from "../archive/archive.js";
import { openRuntime, type Runtime } from "../engine/runtime.js";
import type { SessionContext } from "../engine/session-context.js";
import { usageError } from "./command.js";
import { type ArchiveValues, databasePath, LOCAL_OWNER, settingsFrom } from "./settings.js";
import type { Terminal } from "./terminal.js";
import { asArgument, count, someOf } from "./wording.js";

/** Runs `work` on the archive, which must exist. Reading takes no lock, so it works beside a running agent. */
export async function withArchive<Value>(
  access: "read" | "write",
  values: ArchiveValues,
  terminal: Terminal,
  work: (archive: OpenArchive) => Promise<Value>,
): Promise<Value> {
  const path = databasePath(values, terminal);
  const settings = settingsFrom(values, terminal);
  // A writer would create a file that is missing.
  if (access === "write") await (await fileStore(path, { readOnly: true }).open()).close();
  const runtime = await openRuntime({ ...settings, store: fileStore(path, { readOnly: access === "read" }) });
  try {
    const all = byRecency(await runtime.store.list({}));
    return await work(new OpenArchive(runtime, all, values.owner ?? settings.owner));
  } finally {
    await runtime.close();
  }
}

/** An archive as the holder of its file sees it: one owner at a time, with directions to the others. */
export class OpenArchive {
  constructor(
    readonly runtime: Runtime,
    /** Every owner's sessions, the most recently active first. */
    readonly all: readonly SessionInfo[],
    /** The owner that the user named; empty for none. */
    readonly namedOwner: string | undefined,
  ) {}

  /** The one that was named, or the command line's own, or the only one. */
  get owner(): string {
    if (this.namedOwner !== undefined) return this.namedOwner;
    const owners = ownersOf(this.all);
    if (owners.length > 1 && !owners.includes(LOCAL_OWNER))
      throw usageError(`the archive has several owners. ${choices(this.all)}`);
    return owners.length === 1 ? (owners[0] ?? "") : LOCAL_OWNER;
  }

  get sessions(): SessionInfo[] {
    const { owner } = this;
    return this.all.filter((info) => info.owner === owner);
  }

  /** Where else to look, after a result that may seem to lack something; empty if there is nowhere. */
  get elsewhere(): string {
    const { owner } = this;
    const others = this.all.filter((info) => info.owner !== owner);
    return others.length > 0 ? `Other owners have sessions here. ${choices(others)}` : "";
  }

  /** The session with this id or, unless it must be exact, the only one whose id starts so. With no id, the only one. */
  find(id: string | undefined, { isExact = false } = {}): SessionInfo {
    if (id === undefined) return this.only(this.sessions, "name a session");
    const { namedOwner } = this;
    const within = this.all.filter(({ owner }) => owner === (namedOwner ?? owner));
    const exact = within.filter((info) => info.id === id);
    const found = exact.length > 0 || isExact || id === "" ? exact : within.filter((info) => info.id.startsWith(id));
    const local = found.filter(({ owner }) => owner === LOCAL_OWNER);
    if (local.length === 0 && ownersOf(found).length > 1)
      throw usageError(`several owners have a session ${showValue(id)}. ${choices(found)}`);
    if (found.length > 0) return this.only(local.length > 0 ? local : found, `${showValue(id)} starts several ids`);
    const others = this.all.filter((info) => info.id === id);
    const hint = others.length > 0 ? `Another owner has it. ${choices(others)}` : '"tidemark list" shows the ids.';
    throw new TidemarkError("NOT_FOUND", `There is no session ${showValue(id)}. ${hint}`);
  }

  /** Past the settings that keep sessions out of the archive: they bind agents, not the holder of the file. */
  contextOf({ owner, id }: SessionKey): SessionContext {
    const { runtime } = this;
    const labels = { title: undefined, platform: undefined, parent: undefined };
    return { runtime, key: { owner, id }, labels, archive: new WholeOwner(runtime, { owner, id }) };
  }

  private only(sessions: readonly SessionInfo[], ambiguity: string): SessionInfo {
    const [first] = sessions;
    if (!first) throw new TidemarkError("NOT_FOUND", `There are no sessions. ${this.elsewhere}`.trim());
    if (sessions.length > 1) throw usageError(`${ambiguity}: ${someOf(sessions.map(({ id }) => asArgument(id)))}.`);
    return first;
  }
}

/** Sessions without an owner cannot see each other, but whoever holds the file can see them all. */
class WholeOwner extends Archive {
  override get hasOwner(): boolean {
    return true;
  }
}

const ownersOf = (sessions: readonly SessionInfo[]): string[] => [...new Set(sessions.map(({ owner }) => owner))];

function choices(sessions: readonly SessionInfo[]): string {
  const sizes = new Map<string, number>();
  for (const { owner } of sessions) sizes.set(owner, (sizes.get(owner) ?? 0) + 1);
  const options = [...sizes].map(([owner, size]) => `--owner ${asArgument(owner)} (${count(size, "session")})`);
  return `Pass ${options.length > 1 ? "one of " : ""}${someOf(options)}.`;
}
