import { readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Assets } from "./page-html.js";

/** The page's script and style, which the build puts beside the command. */
export async function builtAssets(): Promise<Assets> {
  // Not `import.meta`, since the command is also built as CommonJS.
  const folder = dirname(await realpath(process.argv[1] ?? ""));
  const read = (name: string) => readFile(join(folder, name), "utf8");
  try {
    return { script: await read("inspector.js"), style: await read("inspector.css") };
  } catch (cause) {
    throw new TidemarkError("NOT_FOUND", 'This build lacks the inspector\'s page. Run "npm run build".', { cause });
  }
}
