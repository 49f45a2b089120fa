// `#sql-js` in browsers. The WebAssembly is a JavaScript chunk: bundlers agree on no other way to ship a package's file.
import type { SqlJsStatic } from "sql.js";
import { initWith } from "./init-with.js";

export default async function initSqlJs(config: object): Promise<SqlJsStatic> {
  const { default: bytes } = await import("sql.js/dist/sql-wasm-browser.wasm");
  return initWith(await WebAssembly.compile(bytes as BufferSource), config);
}
