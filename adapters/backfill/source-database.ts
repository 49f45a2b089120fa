import type { Database, SqlValue } from "sql.js";
import { addTo } from "../../core/add-to.js";
import type { Fields } from "../../core/transcript/json.js";

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Another program's database, whose columns vary with its version. */
export class SourceDatabase {
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(private readonly database: Database) {}

  has(table: string, ...columns: string[]): boolean {
    const present = this.columnsOf(table);
    return columns.every((column) => present.includes(column));
  }

  /** A table's rows, with whichever columns it has; none if there is no such table. */
  rows(table: string, ...order: string[]): Fields[] {
    const columns = this.columnsOf(table);
    if (columns.length === 0) return [];
    // sql.js ends a text at its first NUL, so texts are fetched as bytes.
    const whole = columns.map(quoted).map((name) => `iif(typeof(${name}) = 'text', CAST(${name} AS BLOB), ${name})`);
    const sorting = order.length > 0 ? `ORDER BY ${order.map(quoted).join()}` : "";
    const [result] = this.database.exec(`SELECT ${whole.join()} FROM ${quoted(table)} ${sorting}`);
    const read = (value: SqlValue | undefined) => (value instanceof Uint8Array ? this.decoder.decode(value) : value);
    return (result?.values ?? []).map((row) => Object.fromEntries(columns.map((name, at) => [name, read(row[at])])));
  }

  private columnsOf(table: string): string[] {
    const [result] = this.database.exec("SELECT name FROM pragma_table_info(?)", [table]);
    return (result?.values ?? []).map(([name]) => String(name));
  }
}

export function groupBy(rows: readonly Fields[], column: string): Map<unknown, Fields[]> {
  const groups = new Map<unknown, Fields[]>();
  for (const row of rows) addTo(groups, row[column], row);
  return groups;
}
