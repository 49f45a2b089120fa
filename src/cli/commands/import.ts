import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findSources } from "../../../adapters/backfill/find-sources.js";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { sumOf } from "../../../core/sum-of.js";
import { planImport } from "../../backfill/plan-import.js";
import { type ImportReport, runImport } from "../../backfill/run-import.js";
import { openRuntime } from "../../engine/runtime.js";
import { archiveOptions, command, json, usageError } from "../command.js";
import { standardInput } from "../read-conversation.js";
import { databasePath, LOCAL_OWNER, settingsFrom } from "../settings.js";
import { asArgument, columns, count, figure, skippedLine, someOf } from "../wording.js";

export const importCommand = command({
  name: "import",
  operands: "PATH...",
  summary: "Archive session files, folders of them, or a Hermes or OpenClaw database.",
  options: {
    ...archiveOptions,
    owner: { value: "NAME", help: `Whose they become; "" for nobody's. Default: "local", or what an export says.` },
    session: { value: "ID", help: "The id for the conversation, in place of its own or its file's name." },
    "dry-run": { help: "Report what would be added, and write nothing." },
    json,
  },
  async run(paths, values, terminal) {
    const { session, "dry-run": isDryRun = false } = values;
    if (session === "") throw usageError("--session needs a value: --session ID.");
    const db = databasePath(values, terminal);
    const settings = settingsFrom(values, terminal);
    const found = await Promise.all(paths.map((path) => (path === "-" ? standardInput(terminal) : findSources(path))));
    const sources = [...new Map(found.flat().map((source) => [resolve(source.name), source])).values()];
    const plan = await planImport(sources, session, (done) =>
      terminal.progress(`Reading: ${figure(done)} of ${count(sources.length, "file")}`),
    );

    const store = isDryRun && !existsSync(db) ? undefined : fileStore(db, { readOnly: isDryRun });
    const runtime = await openRuntime({ ...settings, store });
    const report = await runImport(runtime, plan, {
      isDryRun,
      owner: values.owner ?? settings.owner,
      fallbackOwner: LOCAL_OWNER,
      onProgress: (done, total) => terminal.progress(`Importing: ${figure(done)} of ${count(total, "message")}`),
    }).finally(() => runtime.close());

    for (const skipped of report.skipped) terminal.note(skippedLine(skipped));
    await (values.json
      ? terminal.printJson({ dryRun: isDryRun, ...report })
      : terminal.print(textOf(report, isDryRun)));
  },
});

function textOf({ sessions }: ImportReport, isDryRun: boolean): string {
  const grown = sessions.filter(({ added }) => added > 0);
  const total = sumOf(grown, ({ added }) => added);
  if (total === 0) return `Nothing new in ${count(sessions.length, "session")}.`;
  const owners = someOf([...new Set(grown.map(({ owner }) => (owner ? `owner ${asArgument(owner)}` : "no owner")))]);
  const rows = grown.map(({ id, added, messages, title = "" }) => [
    id,
    `${figure(added)} new of ${figure(messages)}`,
    title,
  ]);
  const verb = isDryRun ? "Would add" : "Added";
  return `${columns(rows)}\n${verb} ${count(total, "message")} to ${count(grown.length, "session")} (${owners}).`;
}
