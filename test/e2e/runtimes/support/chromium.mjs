import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { newFolder } from "./scratch.mjs";

const FLAGS = [
  "--headless",
  "--no-sandbox",
  "--no-first-run",
  "--disable-gpu",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--remote-debugging-port=0",
];

/** Starts the `chromium` on PATH, in a process group of its own, on a profile that outlasts it. */
export async function startChromium(profile = newFolder()) {
  const child = spawn("chromium", [...FLAGS, `--user-data-dir=${profile}`, "about:blank"], {
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exit = once(child, "exit");
  const endpoint = await new Promise((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (data) => {
      log += data;
      const [, address] = /DevTools listening on (\S+)\s/.exec(log) ?? [];
      if (address) resolve(address);
    });
    exit.then(() => reject(new Error(`Chromium ended:\n${log}`)), reject);
  });
  const [context] = (await chromium.connectOverCDP(endpoint)).contexts();
  context.setDefaultTimeout(120_000);
  return {
    context,
    async open(url) {
      const page = await context.newPage();
      page.on("pageerror", (error) => console.error(error));
      await page.goto(url);
      return page;
    },
    async kill() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await exit;
    },
  };
}

/** Serves a folder as it is, on a new origin, until the test ends. */
export async function serve(t, folder, headers = {}) {
  const setHeaders = (response) => response.setHeaders(new Map(Object.entries(headers)));
  const server = createServer(sirv(folder, { dev: true, setHeaders })).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
