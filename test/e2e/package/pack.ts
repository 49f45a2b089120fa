import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Packs what is built, in `folder`. The copy has no scripts, so that no build replaces files that other tests are reading. */
export function pack(folder) {
  const { scripts: _, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of [...manifest.files, "README.md", "LICENSE"]) cpSync(name, join(folder, name), { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  return join(folder, execFileSync("npm", ["pack", "--silent"], { cwd: folder, encoding: "utf8" }).trim());
}
