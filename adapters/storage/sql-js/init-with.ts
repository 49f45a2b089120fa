import type { SqlJsStatic } from "sql.js";
import initSqlJs from "sql.js/dist/sql-wasm-browser.js";

/** Starts sql.js on WebAssembly that is already compiled, so that it looks for no file. */
export const initWith = (module: WebAssembly.Module, config: object): Promise<SqlJsStatic> =>
  new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) => {
      // sql.js would neither resolve nor reject after a throw from here.
      try {
        receive(new WebAssembly.Instance(module, imports));
      } catch (error) {
        reject(error);
      }
    };
    initSqlJs({ ...config, instantiateWasm }).then(resolve, reject);
  });
