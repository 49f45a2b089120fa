import type { SqlJsStatic } from "sql.js";

/** Loads sql.js and its WebAssembly on first use. sql.js keeps the module, so later calls are cheap. */
export async function loadSqlJs(): Promise<SqlJsStatic> {
  const { default: initSqlJs } = await import("sql.js");
  // Without this option, which its types lack, sql.js prints a deprecation warning.
  return initSqlJs({ useOldExtensionFunctions: false } as object);
}
