// The build's second step: puts the page's script and style beside the command.
import { writeFile } from "node:fs/promises";
import { bundle } from "./bundle.js";

await writeFile("dist/inspector.js", await bundle("view/main.ts"));
await writeFile("dist/inspector.css", await bundle("styles/inspector.css"));
