import { isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Store } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import { TidemarkError } from "../tidemark-error.js";
import { FileReader } from "./file/file-reader.js";
import { openWriter } from "./file/open-writer.js";
import { storeFiles, storeName } from "./file/store-files.js";
import { connect } from "./sqlite/connect.js";
import { loadSqlJs } from "./sqlite/load-sql-js.js";
import { storeError } from "./store-error.js";

export interface FileStoreOptions {
  /** Follow a store, beside its writer or without one, and change nothing. Default: false. */
  readonly readOnly?: boolean | undefined;
}

/** An archive in a SQLite file. Each write is on disk before it is acknowledged. One writer at a time. */
export function fileStore(path: string | URL, options: FileStoreOptions = {}): Store {
  const file = absolute(path);
  const readOnly = isReadOnly(options);
  return {
    async open() {
      try {
        const sqlJs = await loadSqlJs();
        if (!readOnly) return await openWriter(sqlJs, storeFiles(file));
        const reader = new FileReader(sqlJs, storeFiles(file));
        reader.tables();
        return connect(reader);
      } catch (error) {
        throw storeError(storeName(file), error);
      }
    },
  };
}

/** A store's file, opened for reading, with what it holds beyond the port's reach: for copying it elsewhere. */
export async function openForCopying(path: string) {
  const file = absolute(path);
  try {
    const reader = new FileReader(await loadSqlJs(), storeFiles(file));
    return { kinds: reader.tables().kinds(), source: connect(reader) };
  } catch (error) {
    throw storeError(storeName(file), error);
  }
}

function absolute(path: string | URL): string {
  if (path instanceof URL && path.protocol === "file:") return fileURLToPath(path);
  if (typeof path !== "string" || path === "" || path.endsWith(sep)) {
    throw invalid(`expected the path of a file, got ${showValue(path instanceof URL ? path.href : path)}`);
  }
  // Not `resolve`: it would fold "link/.." away before the link is followed.
  return isAbsolute(path) ? path : process.cwd() + sep + path;
}

function isReadOnly(options: FileStoreOptions): boolean {
  if (typeof options !== "object" || options === null) throw invalid(`expected options, got ${showValue(options)}`);
  const { readOnly = false, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw invalid(`unknown option ${showValue(unknown)}. The only one is "readOnly"`);
  if (typeof readOnly !== "boolean") throw invalid(`readOnly: expected true or false, got ${showValue(readOnly)}`);
  return readOnly;
}

const invalid = (what: string) => new TidemarkError("INVALID_OPTION", `fileStore: ${what}.`);
