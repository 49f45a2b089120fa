import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { enablePlugin, PLUGIN_NAME, sectionOf } from "../../../adapters/hosts/hermes/enable-plugin.js";
import { TidemarkError } from "../../../adapters/tidemark-error.js";

export interface Installation {
  readonly home: string;
  /** The folder with the Python plugin. */
  readonly source: string;
  /** What the plugin runs to start its child process. */
  readonly command: readonly string[];
}

/** Longer than a store waits for its turn at the file. */
const TIMEOUT_SECONDS = 60;

/** Installs or updates the plugin, and returns what to tell the user. */
export function installPlugin({ home, source, command }: Installation): string[] {
  if (!existsSync(home))
    throw new TidemarkError("NOT_FOUND", `${home} does not exist. Run Hermes once, or name its home with --home.`);
  const [file, folder] = [join(home, "config.yaml"), join(home, "plugins", PLUGIN_NAME)];
  const original = existsSync(file) ? readFileSync(file, "utf8") : "";

  cpSync(source, folder, { recursive: true });
  const launch = { command, timeoutSeconds: TIMEOUT_SECONDS };
  writeFileSync(join(folder, "child.json"), `${JSON.stringify(launch, undefined, 2)}\n`);
  const { text, before } = enablePlugin(original, file);
  if (text !== original) writeFileSync(file, text, { mode: 0o600 });

  const { engine = PLUGIN_NAME } = sectionOf(before, "context");
  const { disabled } = sectionOf(before, "plugins");
  const isDisabled = Array.isArray(disabled) && disabled.includes(PLUGIN_NAME);
  return [
    `Installed the plugin in ${folder}.`,
    text === original ? `${file} needed no change.` : `Set context.engine and plugins.enabled in ${file}.`,
    ...(engine === PLUGIN_NAME || engine === null ? [] : [`The context engine was ${JSON.stringify(engine)}.`]),
    isDisabled ? `It is disabled there. Run: hermes plugins enable ${PLUGIN_NAME}` : "Restart Hermes to use it.",
  ];
}
