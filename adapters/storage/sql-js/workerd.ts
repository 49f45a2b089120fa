// `#sql-js` in workerd, which compiles WebAssembly only when it is imported as a module.
import type { SqlJsStatic } from "sql.js";
import wasm from "sql.js/dist/sql-wasm-browser.wasm";
import { initWith } from "./init-with.js";

export default function initSqlJs(config: object): Promise<SqlJsStatic> {
  return initWith(wasm, config);
}
