import type { Driver } from "./driver.js";
import { OwnerIndex } from "./owner-index.js";

/** What is wrong with the pages, and with what the tables say of each other. A sentence each. */
export function findDamage(driver: Driver): string[] {
  const pages = driver.check?.() ?? [];
  if (pages.length > 0) return pages.map((finding) => `SQLite reports: ${finding}`);

  const sessions = driver.query<[string, string]>(
    `SELECT owner, id FROM tidemark_sessions
     WHERE revision IS NOT CASE WHEN info IS NULL THEN 0 WHEN json_valid(info) THEN json_extract(info, '$.revision') END`,
  );
  const strays = driver.query<[number]>(
    "SELECT DISTINCT session FROM tidemark_rows WHERE session NOT IN (SELECT session FROM tidemark_sessions)",
  );
  const gaps = driver.query<[string, string, string, number]>(
    `SELECT s.owner, s.id, r.kind, r.id FROM tidemark_rows r JOIN tidemark_sessions s USING (session)
     GROUP BY r.session, r.kind, r.id HAVING count(*) <> max(part) + 1`,
  );
  const owners = driver
    .query<[string, number, number]>("SELECT owner, segment, postings FROM tidemark_segments")
    .filter(([owner, segment, postings]) => !new OwnerIndex(driver, owner).isSound(segment, postings))
    .map(([owner]) => owner);
  return [
    ...sessions.map(([owner, id]) => `The record of session ${id} (owner ${owner}) is damaged.`),
    ...strays.map(([session]) => `Rows belong to session number ${session}, which does not exist.`),
    ...gaps.map(([owner, id, kind, row]) => `Part of ${kind} ${row} of session ${id} (owner ${owner}) is missing.`),
    ...[...new Set(owners)].map((owner) => `The search index of owner ${owner} is damaged.`),
  ];
}
