import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createEngine } from "tidemark";
import { fileStore } from "tidemark/node";
import { startProvider } from "../hosts/provider/index.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** An empty folder for pi's settings and sessions, and the archive. */
export function agentFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-pi-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Starts the real `pi` command in RPC mode, with the example as its extension and a provider of its own. */
export async function startPi(t, options = {}) {
  const { api = "openai-completions", contextWindow = 16_000, steps = 200, window, env, args = [] } = options;
  const { folder = agentFolder(t), name = "strict", settings = {} } = options;
  const provider = options.provider ?? (await startProvider({ steps, ...(window && { window }) }));
  t.after(provider.close);

  const baseUrl = api === "anthropic-messages" ? provider.url : `${provider.url}/v1`;
  const models = [{ id: "scripted", contextWindow, maxTokens: 2_500, reasoning: options.reasoning }];
  const providers = { [name]: { baseUrl, api, apiKey: "none", models } };
  writeFileSync(join(folder, "models.json"), JSON.stringify({ providers }));
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));

  const extensions = ["-e", here(".cache/index.js"), "-e", here("work-tool.mjs")];
  const pi = spawn(
    process.execPath,
    [here("node_modules/.bin/pi"), "--mode", "rpc", "--model", `${name}/scripted`, ...extensions, ...args],
    {
      cwd: folder,
      env: { HOME: folder, PI_CODING_AGENT_DIR: folder, PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", ...env },
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const ended = once(pi, "close");
  t.after(() => pi.kill("SIGKILL"));

  const lines = createInterface({ input: pi.stdout })[Symbol.asyncIterator]();
  const events = [];
  /** Sends a command, and resolves to the first event of type `last`. */
  async function send(command, last = "response") {
    pi.stdin.write(`${JSON.stringify(command)}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      events.push(JSON.parse(line.value));
      if (events.at(-1).type === last) return events.at(-1);
    }
    throw new Error("pi ended early");
  }
  await send({ type: "get_state" });

  return {
    provider,
    folder,
    events,
    send,
    async ask(message) {
      await send({ type: "prompt", message }, "agent_settled");
      return (await send({ type: "get_last_assistant_text" })).data.text;
    },
    notifications: () => events.filter(({ method }) => method === "notify").map(({ message }) => message),
    async quit() {
      pi.stdin.end();
      await ended;
    },
  };
}

/** The entries of the only session that pi saved. */
export function savedEntries(folder) {
  const [file] = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  return readFileSync(join(folder, file), "utf8").trim().split("\n").map(JSON.parse);
}

export async function openArchive(t, folder) {
  const store = fileStore(join(folder, "tidemark", "archive.db"), { readOnly: true });
  const engine = await createEngine({ store, owner: "local" });
  t.after(() => engine.close());
  return engine;
}
