import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { serveLines } from "../../../adapters/hosts/hermes/serve-lines.js";
import { showValue } from "../../../core/problem.js";
import { installPlugin } from "../../hosts/hermes/install-plugin.js";
import { openBridge } from "../../hosts/hermes/open-bridge.js";
import { command, usageError } from "../command.js";
import type { Terminal } from "../terminal.js";

export const hermes = command({
  name: "hermes",
  operands: "install|serve",
  summary: "Install the plugin for Hermes Agent. The plugin runs serve by itself.",
  options: { home: { value: "FOLDER", help: "The Hermes home. Default: $HERMES_HOME, or ~/.hermes." } },
  async run([action], values, terminal) {
    const home = resolve(values.home || terminal.host.env.HERMES_HOME || join(homedir(), ".hermes"));
    if (action === "serve") return serve(home, terminal);
    if (action !== "install") throw usageError(`hermes: expected install or serve, got ${showValue(action)}.`);
    const program = realpathSync(process.argv[1] ?? "");
    const source = join(dirname(program), "hermes-plugin");
    const lines = installPlugin({ home, source, command: [process.execPath, program, "hermes", "serve"] });
    await terminal.print(lines.join("\n"));
  },
});

async function serve(home: string, terminal: Terminal): Promise<void> {
  const open = () => openBridge(home, terminal.host.env, (line) => terminal.note(line));
  let opening: ReturnType<typeof open> | undefined;
  const write = (line: string) => void process.stdout.write(line);
  await serveLines(process.stdin, write, async (method, params, ask) => {
    // A mistake in the settings is each call's error, where the user sees it, until it is mended.
    opening ??= open().catch((error) => {
      opening = undefined;
      throw error;
    });
    return (await opening).handle(method, params, ask);
  });
  await (await opening)?.close();
}
