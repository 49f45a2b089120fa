import type { SqlJsStatic } from "sql.js";

let loaded: SqlJsStatic | undefined;

/** Loads sql.js and its WebAssembly on first use, in the form that package.json's `imports` give this runtime. */
export async function loadSqlJs(): Promise<SqlJsStatic> {
  // Without this option, sql.js prints a deprecation warning.
  loaded ??= await (await import("#sql-js")).default({ useOldExtensionFunctions: false });
  return loaded;
}
