import type { PostgresPool } from "../../../adapters/storage/postgres/pool.js";
import { TidemarkError } from "../../../adapters/tidemark-error.js";
import { sumOf } from "../../../core/sum-of.js";
import { copyToPostgres } from "../../archive/copy-to-postgres.js";
import { archiveOptions, command, usageError } from "../command.js";
import { databasePath } from "../settings.js";
import { asArgument, count, someOf } from "../wording.js";

type Pool = PostgresPool & { on(event: "error", listener: () => void): Pool; end(): Promise<void> };

/** A variable, so that the build neither bundles the optional peer nor needs its types. */
const PG = "pg";

export const copy = command({
  name: "copy",
  operands: "",
  summary: "Copy the whole archive into PostgreSQL.",
  options: {
    db: archiveOptions.db,
    to: { value: "URL", help: "The database, as postgresql://host/name. The PG* variables apply too." },
  },
  async run(_, values, terminal) {
    const path = databasePath(values, terminal);
    if (!/^postgres(?:ql)?:\/\//.test(values.to ?? ""))
      throw usageError("name the database with --to postgresql://host/name.");
    const pool = await openPool(values.to);
    const { copied, differing } = await copyToPostgres(path, pool, (done, total) =>
      terminal.progress(`Copying: ${Math.floor((100 * done) / total)}%`),
    ).finally(() => pool.end());

    const messages = sumOf(copied, (info) => info.messages);
    await terminal.print(`Copied ${count(copied.length, "session")} with ${count(messages, "message")}.`);
    if (differing.length === 0) return;
    const names = someOf(differing.map(({ id }) => asArgument(id)));
    throw new TidemarkError(
      "CONFLICT",
      `PostgreSQL already has other versions of these sessions, which were left alone: ${names}.`,
    );
  },
});

async function openPool(connectionString: string | undefined): Promise<Pool> {
  const pg: { default: { Pool: new (options: object) => Pool } } = await import(PG).catch((cause) => {
    throw new TidemarkError(
      "MISSING_DEPENDENCY",
      "Copying needs pg. Where tidemark is installed, run: npm install pg",
      { cause },
    );
  });
  // A lost idle connection shows as a failure of the next query.
  return new pg.default.Pool({ connectionString }).on("error", () => {});
}
