import type { Row } from "../../../core/ports/store.js";
import type { Driver } from "./driver.js";

/** At three bytes a character at most, a part stays below the 2 MB that a Durable Object takes in one value. */
const partChars = 500_000;
/** Starts each part but the first, because drivers drop a BOM at the start of a value. */
const continued = "+";

// sql.js would encode the text itself, several times as slowly.
const insert = "INSERT INTO tidemark_rows VALUES (?, ?, ?, ?, CAST(? AS TEXT))";
const utf8 = new TextEncoder();
/** Drivers copy what they are given, so one buffer serves every part. */
const scratch = new Uint8Array(3 * partChars + 8);

/** Writes rows in place of any with the same kind and id. */
export function writeRows(driver: Driver, session: number, rows: readonly Row[]): void {
  for (const { kind, first, bodies } of runsOf(rows)) {
    const clear = "DELETE FROM tidemark_rows WHERE session = ? AND kind = ? AND id BETWEEN ? AND ?";
    driver.query(clear, session, kind, first, first + bodies.length - 1);
    for (const [at, body] of bodies.entries()) {
      for (const [part, text] of split(body).entries()) {
        driver.query(
          insert,
          session,
          kind,
          first + at,
          part,
          scratch.subarray(0, utf8.encodeInto(text, scratch).written),
        );
      }
    }
  }
}

export function readRows(driver: Driver, session: number, kind: string, first: number, last: number): Row[] {
  const parts = driver.query<[number, string]>(
    "SELECT id, body FROM tidemark_rows WHERE session = ? AND kind = ? AND id BETWEEN ? AND ? ORDER BY id, part",
    session,
    kind,
    first,
    last,
  );
  const rows: { kind: string; id: number; body: string }[] = [];
  for (const [id, body] of parts) {
    const previous = rows.at(-1);
    if (previous?.id === id) previous.body += body.slice(continued.length);
    else rows.push({ kind, id, body });
  }
  return rows;
}

/** Rows of one kind with consecutive ids, for which one statement makes room. */
function runsOf(rows: readonly Row[]): { kind: string; first: number; bodies: string[] }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const { kind, id, body } of rows) {
    const run = runs.at(-1);
    if (run?.kind === kind && run.first + run.bodies.length === id) run.bodies.push(body);
    else runs.push({ kind, first: id, bodies: [body] });
  }
  return runs;
}

function split(body: string): string[] {
  const parts: string[] = [];
  let start = 0;
  do {
    const cutsPair = (body.codePointAt(start + partChars - 1) ?? 0) > 0xffff;
    const end = start + partChars + (cutsPair ? 1 : 0);
    parts.push((start > 0 ? continued : "") + body.slice(start, end));
    start = end;
  } while (start < body.length);
  return parts;
}
