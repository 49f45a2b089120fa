import { readdir } from "node:fs/promises";
import { naming } from "../../../adapters/backfill/read-source.js";
import { folderSink } from "../../../adapters/sinks/folder-sink.js";
import { TidemarkError } from "../../../adapters/tidemark-error.js";
import type { Checkpoint, CheckpointChain } from "../../../core/ports/checkpoint.js";
import { readCheckpoints } from "../../checkpoint/read-checkpoints.js";
import { sessionContext } from "../../engine/create-engine.js";
import { openRuntime } from "../../engine/runtime.js";
import type { SessionContext } from "../../engine/session-context.js";
import { archiveOptions, command, json, session, usageError } from "../command.js";
import { withArchive } from "../open-archive.js";
import { type ArchiveValues, LOCAL_OWNER, settingsFrom } from "../settings.js";
import type { Terminal } from "../terminal.js";
import { asArgument, count } from "../wording.js";

export const checkpoints = command({
  name: "checkpoints",
  operands: "[SESSION]",
  summary: "Verify a session's checkpoints, from the head down to the wording.",
  options: {
    ...archiveOptions,
    session,
    folder: { value: "DIR", help: "The folder of a folderSink. Without --db, name the root session and its owner." },
    text: { help: "Print the wording too." },
    json,
  },
  async run([operand], values, terminal) {
    const { folder } = values;
    const id = operand ?? values.session;
    if (folder !== undefined) await naming(folder, () => readdir(folder));
    const chain =
      folder !== undefined && values.db === undefined
        ? await fromFolderAlone(folder, id, values, terminal)
        : await withArchive("read", values, terminal, (open) => readFrom(open.contextOf(open.find(id)), folder));

    const { rootId, head, checkpoints: found, problems } = chain;
    if (isEmpty(chain)) {
      const hint =
        folder === undefined ? "If they were written to a folder, pass --folder." : "Are its id and --owner right?";
      throw new TidemarkError("NOT_FOUND", `Session ${asArgument(rootId)} has no checkpoints there. ${hint}`);
    }
    const verdict =
      problems.length > 0 ? problems.map(({ code, message }) => `${code}: ${message}`) : ["The chain verifies."];
    const lines = [
      `Head of ${asArgument(rootId)}: ${head ?? "none"}`,
      ...found.map((checkpoint) => textOf(checkpoint, Boolean(values.text))),
      ...verdict,
    ];
    await (values.json ? terminal.printJson(chain) : terminal.print(lines.join("\n")));
    if (problems.length > 0) throw new TidemarkError("CHECKPOINT_FAILED", "The chain does not verify.");
  },
});

const isEmpty = ({ checkpoints: found, problems }: CheckpointChain): boolean => found.length + problems.length === 0;

function readFrom(context: SessionContext, folder: string | undefined): Promise<CheckpointChain> {
  const { settings } = context.runtime;
  const checkpoint = { ...settings.checkpoint, sink: folder === undefined ? "store" : folderSink(folder) } as const;
  return readCheckpoints({ ...context, runtime: { ...context.runtime, settings: { ...settings, checkpoint } } });
}

/** A folder holds only hashes of owners, so with none named, the two usual ones are tried. */
async function fromFolderAlone(folder: string, id: string | undefined, values: ArchiveValues, terminal: Terminal) {
  if (!id) throw usageError("without --db, name the root session: a folder does not list them.");
  const settings = settingsFrom(values, terminal);
  const runtime = await openRuntime(settings);
  const read = (owner: string | undefined) => readFrom(sessionContext(runtime, id, { owner }), folder);
  try {
    const chain = await read(settings.owner);
    return isEmpty(chain) && (values.owner ?? settings.owner) === undefined ? await read(LOCAL_OWNER) : chain;
  } finally {
    await runtime.close();
  }
}

function textOf({ sessionId, manifests, parts, messages }: Checkpoint, withWording: boolean): string {
  const span = messages.length > 0 ? `#${messages[0]?.id}-${messages.at(-1)?.id}` : "";
  const sizes = `${count(messages.length, "message")} in ${count(parts.length, "part")}`;
  const wording = withWording ? messages.map(({ id, role, text }) => `\n\n[#${id} ${role}]\n${text}`).join("") : "";
  return `${sessionId}${span}: ${sizes}, manifest ${manifests.join(", ")}${wording && `${wording}\n`}`;
}
