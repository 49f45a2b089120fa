import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** A script or style sheet of the inspector with all that it imports, for a browser. */
export async function bundle(path: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`../${path}`, import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    target: "es2023",
    // A replay brings its own store, so SQLite is never loaded.
    external: ["#sql-js"],
  });
  return outputFiles.map(({ text }) => text).join("");
}
