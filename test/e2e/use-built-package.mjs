// Puts the built package into the current folder's node_modules, as an install would, so that its optional peers are found there.
import { cpSync, readFileSync, rmSync } from "node:fs";

const root = new URL("../../", import.meta.url);
const { files } = JSON.parse(readFileSync(new URL("package.json", root), "utf8"));
rmSync("node_modules/tidemark", { recursive: true, force: true });
for (const name of ["package.json", ...files])
  cpSync(new URL(name, root), `node_modules/tidemark/${name}`, { recursive: true });
