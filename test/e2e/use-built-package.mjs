// Puts the built package into the current folder's node_modules, where it finds its optional peers as it would in a
// user's project. Its own dependencies resolve from the root. Each argument `from=to` copies something else from the root.
import { cpSync, existsSync, rmSync } from "node:fs";

const root = new URL("../../", import.meta.url);
if (!existsSync(new URL("dist/index.js", root))) throw new Error("Run `npm run build` in the project's root first.");

const own = ["dist", "package.json"].map((name) => [name, `node_modules/tidemark/${name}`]);
for (const [from, to] of [...own, ...process.argv.slice(2).map((pair) => pair.split("="))]) {
  rmSync(to, { recursive: true, force: true });
  cpSync(new URL(from, root), to, { recursive: true });
}
