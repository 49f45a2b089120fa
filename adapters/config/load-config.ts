import { readFileSync } from "node:fs";
import { isFields } from "../../core/transcript/json.js";
import { messageOf, orThrow, TidemarkError } from "../tidemark-error.js";
import { mergeConfig } from "./merge-config.js";
import type { EngineOptions } from "./schema/index.js";
import { checked, optional, resolve } from "./setting.js";

export interface ConfigSources {
  /** A YAML or JSON file of settings, or a Hermes `config.yaml`. */
  readonly file?: string | URL | undefined;
  /** Default: `process.env`. Pass `{}` to read none. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** These win over both. */
  readonly options?: EngineOptions | undefined;
}

const source = (allowed: string, is: (value: unknown) => boolean) => optional(checked(allowed, is), "");

const sourcesSchema = {
  file: source("a path or a file URL", (value) => typeof value === "string" || value instanceof URL),
  env: source("an object such as process.env", isFields),
  options: source("an object", isFields),
};

/** Options for `createEngine`. Throws `INVALID_OPTION` with all that is wrong in any source. */
export function loadConfig(sources: ConfigSources = {}): EngineOptions {
  const complaints: string[] = [];
  resolve(sourcesSchema, sources, complaints);
  if (complaints.length > 0) throw new TidemarkError("INVALID_OPTION", `loadConfig: ${complaints.join(".\n")}.`);
  const { file, env = process.env, options } = sources;
  return orThrow(mergeConfig({ file: file === undefined ? undefined : read(file), env, options }));
}

function read(file: string | URL) {
  try {
    return { name: String(file), text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)) };
  } catch (cause) {
    throw new TidemarkError("INVALID_OPTION", `${file}: cannot be read (${messageOf(cause)}).`, { cause });
  }
}
