import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import workerd from "workerd";
import { newFolder } from "./scratch.mjs";

/** The folder that `wrangler deploy` would upload. */
export async function bundleWorker(config, flags = []) {
  const folder = newFolder();
  const args = ["deploy", "--dry-run", "--config", config, "--outdir", folder];
  // Without its banner, wrangler does not look for updates.
  const quiet = { WRANGLER_SEND_METRICS: "false", WRANGLER_HIDE_BANNER: "true", XDG_CONFIG_HOME: newFolder() };
  const { stderr } = await promisify(execFile)(
    "wrangler",
    [...args, ...flags.map((flag) => `--compatibility-flag=${flag}`)],
    {
      env: { ...process.env, ...quiet },
    },
  );
  assert.doesNotMatch(stderr, /node:|built into node/);
  return folder;
}

/** Runs a bundle with no way out to a network. Each Durable Object class is bound under its own name. */
export async function startWorkerd(bundle, { classes, flags = [], disk = newFolder() }) {
  const modules = Object.entries({ ".js": "esModule", ".wasm": "wasm" }).flatMap(([ending, type]) =>
    readdirSync(bundle)
      .filter((file) => file.endsWith(ending))
      .map((file) => `(name = "${file}", ${type} = embed "${file}")`),
  );
  const namespaces = Object.entries(classes).map(
    ([name, backend]) => `(className = "${name}", uniqueKey = "${name}", enableSql = ${backend === "sqlite"})`,
  );
  const bindings = Object.keys(classes).map((name) => `(name = "${name}", durableObjectNamespace = "${name}")`);
  const config = join(bundle, "config.capnp");
  writeFileSync(
    config,
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
      services = [
        (name = "internet", network = (allow = [])),
        (name = "disk", disk = (path = "${disk}", writable = true)),
        (name = "main", worker = (
          modules = [${modules}], compatibilityDate = "2026-01-01", compatibilityFlags = ${JSON.stringify(flags)},
          bindings = [${bindings}], durableObjectNamespaces = [${namespaces}],
          durableObjectStorage = (localDisk = "disk")))]);`,
  );
  const child = spawn(workerd.default, ["serve", config, "--control-fd=3"], {
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const exit = once(child, "exit");
  const [report] = await Promise.race([once(child.stdio[3], "data"), exit]);
  const { port } = JSON.parse(report);
  assert.ok(port, "workerd did not start");
  return {
    async json(path, init) {
      const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
      assert.equal(response.status, 200);
      return response.json();
    },
    async kill() {
      child.kill("SIGKILL");
      await exit;
    },
  };
}
