import type { IndexEntry, SessionKey } from "../../core/ports/store.js";
import { addToTally, type IndexTally, tallyOf } from "../../core/recall/index-tally.js";
import { sumOf } from "../../core/sum-of.js";
import { Archive, byRecency } from "../archive/archive.js";
import type { Runtime } from "../engine/runtime.js";
import { nameOf } from "../engine/session-cache.js";
import type { SessionContext } from "../engine/session-context.js";
import { examineSession } from "./examine-session.js";

const TERM_BATCH = 500;
const MOST_IDS_SHOWN = 10;
const MOST_ATTEMPTS = 3;
const RESTORE = "Originals cannot be rebuilt: restore the store from a backup, or delete the session.";

export interface Finding {
  /** An open set. */
  readonly code: string;
  readonly message: string;
  readonly advice: string;
  readonly repaired: boolean;
  /** Absent for damage to the store as a whole. */
  readonly session_id?: string;
  readonly owner?: string | undefined;
}

export interface Diagnosis {
  /** Nothing is wrong, or all that was has been repaired. */
  readonly healthy: boolean;
  readonly sessions: number;
  readonly messages: number;
  readonly findings: readonly Finding[];
}

export interface DoctorOptions {
  /** Rebuild each index that is out of step. Nothing else is ever written. */
  readonly repair?: boolean | undefined;
}

/** Checks every session of every owner, and the store itself. For operators, never for a model. */
export async function diagnoseStore(runtime: Runtime, options: DoctorOptions = {}): Promise<Diagnosis> {
  const sessions = byRecency(await runtime.store.list({}));
  const findings: Finding[][] = [];
  for (const { owner, id } of sessions) {
    const found = await examine(runtime, { owner, id }, options);
    findings.push(found.map((finding) => ({ ...finding, owner: owner || undefined })));
  }
  // Last, so that it does not report what a repair has put right.
  return diagnosis(sessions, [...(await runtime.store.check()).map(storeFinding), ...findings.flat()]);
}

/** Checks one session. The store's own report may name other owners' sessions, so it only says whether there is one. */
export async function diagnoseSession(
  { runtime, key, archive }: SessionContext,
  options: DoctorOptions = {},
): Promise<Diagnosis> {
  const findings = await examine(runtime, key, options);
  const damage = (await runtime.store.check()).slice(0, 1);
  const notice = 'The store reports damage. "tidemark doctor" gives the details.';
  return diagnosis(await archive.sessions(key.id), [...damage.map(() => storeFinding(notice)), ...findings]);
}

const storeFinding = (message: string): Finding => ({
  code: "STORE_DAMAGED",
  message,
  advice: "Restore the store from a backup.",
  repaired: false,
});

const diagnosis = (sessions: readonly { readonly messages: number }[], findings: readonly Finding[]): Diagnosis => ({
  healthy: findings.every(({ repaired }) => repaired),
  sessions: sessions.length,
  messages: sumOf(sessions, ({ messages }) => messages),
  findings,
});

/** Takes its turn among the session's writes, and starts again if another process wrote in the meantime. */
function examine(runtime: Runtime, key: SessionKey, { repair = false }: DoctorOptions): Promise<Finding[]> {
  const archive = new Archive(runtime, key);
  return runtime.queues.run(nameOf(key), async () => {
    for (let attempt = 1; ; attempt++) {
      const [info] = await archive.sessions(key.id);
      if (!info) return [];
      const findings: Finding[] = [];
      const add = (code: string, message: string, advice: string, repaired = false) =>
        findings.push({ code, message, advice, repaired, session_id: key.id });
      const tally: IndexTally = new Map();
      const entries: IndexEntry[] = [];
      await examineSession({
        runtime,
        archive,
        info,
        report: (code, what, ids) =>
          ids.length > 0 &&
          add(code, `${what}: ${showIds(ids)}.`, code === "ORPHAN_NODE" ? "They only take up space." : RESTORE),
        expect(entry) {
          addToTally(tally, entry);
          if (repair) entries.push(entry);
        },
      });
      const stale = await countStaleTerms(archive, tally);
      const isRebuilt = stale > 0 && repair && runtime.persists;
      if (isRebuilt) await runtime.store.reindex(key, entries);
      const isSettled = (await archive.sessions(key.id))[0]?.revision === info.revision;
      if (stale > 0 && isSettled) {
        const advice = isRebuilt ? "It has been rebuilt." : "Run the doctor with repair to rebuild it.";
        add("INDEX_OUT_OF_STEP", `The search index is wrong for ${stale} of ${tally.size} terms.`, advice, isRebuilt);
      }
      if (isSettled) return findings;
      if (attempt < MOST_ATTEMPTS) continue;
      add(
        "BUSY",
        "Another process kept writing to the session, so its index is unchecked.",
        "Run the doctor again later.",
      );
      return findings;
    }
  });
}

async function countStaleTerms(archive: Archive, tally: IndexTally): Promise<number> {
  const terms = [...tally.keys()];
  let stale = 0;
  for (let first = 0; first < terms.length; first += TERM_BATCH) {
    const batch = terms.slice(first, first + TERM_BATCH);
    const postings = await archive.postings(batch, archive.key.id);
    stale += batch.filter((term, index) => tally.get(term) !== tallyOf(postings[index] ?? [])).length;
  }
  return stale;
}

const showIds = (ids: readonly number[]): string =>
  ids.slice(0, MOST_IDS_SHOWN).join(", ") +
  (ids.length > MOST_IDS_SHOWN ? ` and ${ids.length - MOST_IDS_SHOWN} more` : "");
