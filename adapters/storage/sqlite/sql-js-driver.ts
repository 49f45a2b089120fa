import type { Database, SqlJsStatic, Statement } from "sql.js";
import { messageOf, TidemarkError } from "../../tidemark-error.js";
import type { Driver, SqlValue } from "./driver.js";
import { ensureSchema, hasSchema } from "./schema.js";

// The "file" is in memory and has one user, so SQLite need not lock or sync it.
const pragmas = `
  PRAGMA page_size = 16384; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY;
  PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA temp_store = FILE`;

/** Bytes that sql.js takes over: it slices what it is given. */
class Uncopied extends Uint8Array {
  override slice(start?: number, end?: number) {
    return this.subarray(start, end);
  }
}

/** A database in memory, which can be saved only as a whole image. */
export class SqlJsDriver implements Driver {
  private readonly statements = new Map<string, Statement>();

  private constructor(
    private readonly sqlJs: SqlJsStatic,
    private database: Database,
  ) {}

  /** Opens a new store, or a saved image. A Node Buffer is taken over, and a plain Uint8Array is copied. */
  static open(sqlJs: SqlJsStatic, name: string, image?: Uint8Array): SqlJsDriver {
    const driver = new SqlJsDriver(sqlJs, new sqlJs.Database(image));
    try {
      driver.database.exec(pragmas);
      if (image && !hasSchema(driver)) throw new Error("it has none of tidemark's tables");
      ensureSchema(driver, name);
      return driver;
    } catch (cause) {
      driver.close();
      if (cause instanceof TidemarkError) throw cause;
      const message = `${name} is damaged, or is not a tidemark store: ${messageOf(cause)}.`;
      throw new TidemarkError("STORE_DAMAGED", message, { cause });
    }
  }

  query<Columns extends SqlValue[]>(sql: string, ...values: SqlValue[]): Columns[] {
    const statement = this.statements.get(sql) ?? this.prepare(sql);
    const rows: Columns[] = [];
    try {
      statement.bind(values);
      while (statement.step()) rows.push(statement.get() as Columns);
    } finally {
      statement.reset();
    }
    return rows;
  }

  transaction<Result>(work: () => Result): Result {
    this.query("BEGIN");
    try {
      const result = work();
      this.query("COMMIT");
      return result;
    } catch (error) {
      try {
        this.query("ROLLBACK");
      } catch {
        // After some failures, such as running out of memory, SQLite has rolled back by itself.
      }
      throw error;
    }
  }

  check(): string[] {
    try {
      return this.query<[string]>("PRAGMA integrity_check").flatMap(([finding]) => (finding === "ok" ? [] : finding));
    } catch (error) {
      return [messageOf(error)];
    }
  }

  /** Rebuilds every page. Deleting zeroes a row, but not the copies it left behind when SQLite moved it. */
  scrub(): void {
    // In memory, this rollback journal would grow the WebAssembly heap by the size of the database, for good.
    this.database.exec("PRAGMA journal_mode = DELETE; VACUUM; PRAGMA journal_mode = MEMORY");
  }

  image(): Uint8Array {
    return this.database.export();
  }

  /**
   * Moves the database, whose current `image` this is, into a file with room for `bytes`. sql.js would copy its whole
   * file each time that grows by an eighth. SQLite ignores the unused end, and it takes no memory until it is written.
   */
  reserve(image: Uint8Array, bytes: number): void {
    const file = new Uncopied(bytes);
    file.set(image);
    const database = new this.sqlJs.Database(file);
    database.exec(pragmas);
    this.database.close();
    this.statements.clear();
    this.database = database;
  }

  close(): void {
    this.database.close();
  }

  private prepare(sql: string): Statement {
    const statement = this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
