import type { SqlJsStatic } from "sql.js";
import { hasCode, TidemarkError } from "../../tidemark-error.js";
import type { Write } from "../sqlite/change.js";
import type { Backend } from "../sqlite/connect.js";
import { Journaled } from "../sqlite/journaled.js";
import { oneAtATime } from "../sqlite/one-at-a-time.js";
import { SqlJsDriver } from "../sqlite/sql-js-driver.js";
import type { Tables } from "../sqlite/tables.js";
import { overtaken, type SavedLog } from "./saved-log.js";

/** One engine's copy of the database. It catches up with the log before each call, so any number can share one. */
export class Replica implements Backend {
  private readonly inTurn = oneAtATime();
  private copy: { readonly driver: SqlJsDriver; readonly journaled: Journaled } | undefined;

  constructor(
    readonly name: string,
    private readonly sqlJs: SqlJsStatic,
    private readonly log: SavedLog,
  ) {}

  async refresh(): Promise<void> {
    await this.inTurn(() => this.catchUp());
  }

  tables(): Tables {
    if (!this.copy) throw new TidemarkError("STORE_FAILED", `${this.name} is closed.`);
    return this.copy.journaled.tables();
  }

  write(write: Write): Promise<boolean> {
    return this.inTurn(async () => {
      for (;;) {
        try {
          return await (await this.catchUp()).write(write);
        } catch (error) {
          if (!hasCode(error, overtaken)) throw error;
        }
      }
    });
  }

  /** Takes no snapshot, which would make every other tab load the database again. */
  close(): Promise<void> {
    return this.inTurn(async () => {
      this.discard();
      await this.log.close();
    });
  }

  private async catchUp(): Promise<Journaled> {
    if (this.copy?.journaled.hasUnapplied) this.discard();
    if (!this.copy) this.log.rewind();
    const { image, changes } = await this.log.news();
    try {
      if (image) this.discard();
      this.copy ??= this.load(image);
      const { journaled } = this.copy;
      if (changes.length > 0) await journaled.recover(changes);
      return journaled;
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  private load(image: Uint8Array | undefined) {
    const driver = SqlJsDriver.open(this.sqlJs, this.name, image);
    return { driver, journaled: new Journaled(this.name, driver, this.log, image?.length ?? 0) };
  }

  private discard(): void {
    this.copy?.driver.close();
    this.copy = undefined;
  }
}
