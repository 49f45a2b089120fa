// Puts the built package where it finds this folder's transformers.js, as it would in a user's project.
import { cpSync, existsSync, rmSync } from "node:fs";

const root = new URL("../../../", import.meta.url);
if (!existsSync(new URL("dist/index.js", root))) throw new Error("Run `npm run build` in the project's root first.");

const target = new URL("node_modules/tidemark/", import.meta.url);
rmSync(target, { recursive: true, force: true });
for (const name of ["dist", "package.json"]) cpSync(new URL(name, root), new URL(name, target), { recursive: true });
