// What the `imports` of package.json and the loaders in tsup.config.ts make of these names.

declare module "#sql-js" {
  export default function initSqlJs(config: object): Promise<import("sql.js").SqlJsStatic>;
}

declare module "sql.js/dist/sql-wasm-browser.js" {
  export { default } from "#sql-js";
}

/** Bytes where the build embeds the file, and a compiled module where workerd imports it. */
declare module "sql.js/dist/sql-wasm-browser.wasm" {
  const wasm: Uint8Array<ArrayBuffer> | WebAssembly.Module;
  export default wasm;
}
