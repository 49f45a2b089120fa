import { openForCopying } from "../../adapters/storage/file-store.js";
import type { PostgresPool } from "../../adapters/storage/postgres/pool.js";
import { guarded, postgresStore } from "../../adapters/storage/postgres/postgres-store.js";
import { PostgresTables } from "../../adapters/storage/postgres/tables.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { evenChunks } from "../../core/compaction/even-chunks.js";
import type { IndexEntry, Row, SessionInfo } from "../../core/ports/store.js";
import { canonicalJson } from "../../core/transcript/fingerprint.js";
import { openRuntime, type Runtime } from "../engine/runtime.js";
import { nameOf } from "../engine/session-cache.js";
import { examineSession } from "../recall/examine-session.js";
import { Archive } from "./archive.js";

const BATCH_CHARS = 4_000_000;

export interface CopyReport {
  readonly copied: SessionInfo[];
  /** Sessions that PostgreSQL already had in another state, and that were left as they are there. */
  readonly differing: SessionInfo[];
}

/** Copies the file store at `path`. A session is listed only once its rows are there, so a second run can finish a first. */
export async function copyToPostgres(
  path: string,
  pool: PostgresPool,
  onProgress: (done: number, total: number) => void,
): Promise<CopyReport> {
  const { source, kinds } = await openForCopying(path);
  const runtime = await openRuntime({ store: { open: async () => source } });
  try {
    const target = await postgresStore(pool).open();
    const present = new Map((await target.list({})).map((info) => [nameOf(info), info]));
    const sessions = await source.list({});
    const missing = sessions.filter((info) => !present.has(nameOf(info)));
    const pending = kinds.filter((key) => !present.has(nameOf(key)));
    const total = pending.length + missing.length;

    for (const [done, { kind, ...key }] of pending.entries()) {
      const rows = await source.read(key, kind, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
      for (const batch of evenChunks(rows, (row: Row) => row.body.length, BATCH_CHARS)) await target.put(key, batch);
      onProgress(done + 1, total);
    }
    const copied = new Set<SessionInfo>();
    for (const info of missing) {
      const index = await indexOf(runtime, info);
      if (await guarded(new PostgresTables(pool).begin({ info, rows: [], index }))) copied.add(info);
      onProgress(pending.length + copied.size, total);
    }
    const isSame = (info: SessionInfo) =>
      copied.has(info) || canonicalJson(present.get(nameOf(info))) === canonicalJson(info);
    return { copied: [...copied], differing: sessions.filter((info) => !isSame(info)) };
  } finally {
    await runtime.close();
  }
}

/** The two stores keep their indexes differently, so this one is rebuilt from the rows. */
async function indexOf(runtime: Runtime, info: SessionInfo): Promise<IndexEntry[]> {
  const index: IndexEntry[] = [];
  await examineSession({
    runtime,
    info,
    archive: new Archive(runtime, { owner: info.owner, id: info.id }),
    expect: (entry) => index.push(entry),
    report(code, what, ids) {
      if (ids.length === 0 || code === "ORPHAN_NODE") return;
      throw new TidemarkError(
        "STORE_DAMAGED",
        `Session "${info.id}" was not copied. ${what}; run "tidemark doctor" on the file.`,
      );
    },
  });
  return index;
}
