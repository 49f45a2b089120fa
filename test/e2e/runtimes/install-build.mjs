// Puts the built package and the examples where they find this folder's tools, as they would in a user's project.
// The package's own dependencies resolve from the project's root.
import { cpSync, existsSync, rmSync } from "node:fs";

const root = new URL("../../../", import.meta.url);
if (!existsSync(new URL("dist/index.js", root))) throw new Error("Run `npm run build` in the project's root first.");

const COPIES = {
  dist: "node_modules/tidemark/dist",
  "package.json": "node_modules/tidemark/package.json",
  "examples/browser": ".cache/examples/browser",
  "examples/cloudflare": ".cache/examples/cloudflare",
};
for (const [from, to] of Object.entries(COPIES)) {
  const target = new URL(to, import.meta.url);
  rmSync(target, { recursive: true, force: true });
  cpSync(new URL(from, root), target, { recursive: true });
}
