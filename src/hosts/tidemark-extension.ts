import { homedir } from "node:os";
import { join } from "node:path";
import { loadConfig } from "../../adapters/config/load-config.js";
import type { EngineOptions } from "../../adapters/config/schema/index.js";
import type { Pi } from "../../adapters/hosts/pi/api.js";
import { attach } from "../../adapters/hosts/pi/attach.js";
import { LOCAL_OWNER } from "../cli/settings.js";
import { createEngine } from "../engine/create-engine.js";
import { sharedFileStore } from "./shared-file-store.js";

/**
 * An extension for the pi coding agent. `options` win over `TIDEMARK_` variables. The window is the model's, the owner
 * defaults to `"local"`, and the store to `tidemark/archive.db` in pi's folder, which all running pis share.
 */
export function tidemarkExtension(options: EngineOptions = {}): (pi: object) => Promise<void> {
  return async (api) => {
    const pi = api as Pi;
    const { PI_CODING_AGENT_DIR, TIDEMARK_DB, TIDEMARK_CONFIG } = process.env;
    const folder = (PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=$|[\\/])/, homedir);
    const store = sharedFileStore(TIDEMARK_DB || join(folder, "tidemark", "archive.db"));
    const settings = loadConfig({ file: TIDEMARK_CONFIG || undefined, options });
    const engine = await createEngine({ owner: LOCAL_OWNER, store, ...settings });
    attach(pi, engine);
    pi.on("session_shutdown", () => engine.close());
  };
}
