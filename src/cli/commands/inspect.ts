import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isDatabase } from "../../../adapters/backfill/read-database.js";
import { readFrom } from "../../../adapters/storage/file/store-files.js";
import { TidemarkError } from "../../../adapters/tidemark-error.js";
import type { SessionInfo } from "../../../core/ports/store.js";
import { toIds } from "../../../core/transcript/ranges.js";
import type { SessionContext } from "../../engine/session-context.js";
import { type Labels, readReport } from "../../inspector/read-report.js";
import { type Conversation, replay, replayReport } from "../../inspector/replay.js";
import { writePage } from "../../inspector/write-page.js";
import { inspectSession } from "../../recall/inspect-session.js";
import { archiveOptions, command, usageError, type Values } from "../command.js";
import { type OpenArchive, withArchive } from "../open-archive.js";
import { readConversation } from "../read-conversation.js";
import { settingsFrom } from "../settings.js";
import type { Terminal } from "../terminal.js";
import { asArgument, count } from "../wording.js";

const options = {
  out: { value: "FILE", help: "Where to write. Default: standard output or, in a terminal, tidemark-inspect.html." },
  window: { value: "N", help: "The window to replay with. Default: one that the conversation outgrows." },
  budget: { value: "N", help: "The most tokens for the summary in a replay. Default: 4000." },
  ...archiveOptions,
  session: { value: "ID", help: "The session. Default in an archive: the most recently active." },
  json: { help: "Print how the view is put together, without its content, in place of the page." },
  limit: { value: "N", help: "With --json, the most items in each list. Default: 20." },
} as const;

type Given = Values<typeof options>;

export const inspect = command({
  name: "inspect",
  operands: "[FILE|DB|SESSION]",
  summary: "Write a page that shows a session's fill, summaries and originals. A FILE is replayed.",
  options,
  async run([target], values, terminal) {
    if (values.json && values.out !== undefined) throw usageError("--out is for the page; --json prints.");
    if (values.budget !== undefined && values.budget < 100)
      throw usageError(`--budget: expected at least 100, got ${values.budget}.`);
    const { TIDEMARK_DB } = terminal.host.env;
    if (target === undefined && values.db === undefined && !TIDEMARK_DB)
      throw usageError("name a recorded conversation or an archive: tidemark inspect FILE.");
    const isPath =
      target !== undefined && values.db === undefined && (target === "-" || existsSync(target) || !TIDEMARK_DB);
    if (!isPath) return inspectArchive(target ?? values.session, values, terminal);

    const file = await readConversation(target, values.session, terminal).catch((error) => {
      if (!isOtherDatabase(target, error)) throw error;
    });
    if (!file) return inspectArchive(values.session, { ...values, db: target }, terminal);
    const title = file.recorded.title ?? (target === "-" ? "Standard input" : basename(target));
    return inspectReplay(file.recorded, { title, source: file.kind }, values, terminal);
  },
});

/** A database of none of the agents whose history can be read may be an archive. */
const isOtherDatabase = (path: string, error: unknown): boolean =>
  error instanceof TidemarkError &&
  error.code === "NO_CONVERSATION" &&
  isDatabase(readFrom(path, 0, 100) ?? new Uint8Array());

const inspectArchive = (id: string | undefined, values: Given, terminal: Terminal): Promise<void> =>
  withArchive("read", values, terminal, async (open) => {
    const info = id === undefined ? mostRecent(open, terminal) : open.find(id);
    const context = open.contextOf(info);
    const labels = { title: info.title ?? info.id, source: `Archived session ${info.id}` };
    if (values.window !== undefined || values.budget !== undefined)
      return inspectReplay(await currentBranch(context), labels, values, terminal);
    if (values.json) return terminal.printJson(await inspectSession(context, values.limit));
    const report = await readReport(context, labels);
    await writePage(report, values.out, terminal);
    if (report.calls.length === 0) terminal.note("This session was only recorded. Pass --window N to replay it.");
  });

async function inspectReplay(conversation: Conversation, labels: Labels, values: Given, terminal: Terminal) {
  const how = {
    window: values.window,
    budget: values.budget,
    settings: settingsFrom(values, terminal),
    onStep: (done: number) => terminal.progress(`Replayed ${Math.floor(done * 100)}%`),
  };
  if (values.json) return terminal.printJson(await inspectSession(await replay(conversation, how), values.limit));
  return writePage(await replayReport(conversation, labels, how), values.out, terminal);
}

function mostRecent(open: OpenArchive, terminal: Terminal): SessionInfo {
  const { sessions } = open;
  const info = sessions[0] ?? open.find(undefined);
  if (sessions.length > 1) {
    const among = count(sessions.length, "session");
    terminal.note(`This is ${asArgument(info.id)}, the most recently active of ${among}. --session chooses another.`);
  }
  return info;
}

async function currentBranch({ archive, key }: SessionContext): Promise<Conversation> {
  const { preamble, path } = await archive.state(key.id);
  const stored = await archive.messagesById(key.id, [...preamble, ...toIds(path)]);
  return {
    format: stored.at(-1)?.format.name ?? "openai",
    messages: stored.map(({ data }) => data),
    timestamps: stored.map(({ at }) => at),
  };
}
