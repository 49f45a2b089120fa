// `npm run playground`: serves one page, to this machine only, on the port in PORT or on any that is free.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pageHtml } from "../page-html.js";
import type { PlaygroundData } from "../playground/protocol.js";
import { bundle } from "./bundle.js";

const data: PlaygroundData = {
  worker: await bundle("playground/worker.ts"),
  sample: await readFile(new URL("../../../examples/conversation.json", import.meta.url), "utf8"),
};
const assets = { script: await bundle("playground/main.ts"), style: await bundle("styles/playground.css") };
const page = pageHtml(assets, data, { hasWorker: true });

const server = createServer(({ url }, response) => {
  if (url === "/") response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  else response.writeHead(404).end();
});
server.listen(Number(process.env.PORT ?? 0), "127.0.0.1", () => {
  console.log(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it).`);
});
