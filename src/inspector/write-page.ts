import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { naming } from "../../adapters/backfill/read-source.js";
import { privateFile, readFrom } from "../../adapters/storage/file/store-files.js";
import { usageError } from "../cli/command.js";
import type { Terminal } from "../cli/terminal.js";
import { count, figure } from "../cli/wording.js";
import { builtAssets } from "./built-assets.js";
import { pageHtml } from "./page-html.js";
import type { Report } from "./report.js";

const DEFAULT_FILE = "tidemark-inspect.html";

/** Writes the report's page to `out` or standard output, but never onto a screen. */
export async function writePage(report: Report, out: string | undefined, terminal: Terminal): Promise<void> {
  const html = pageHtml(await builtAssets(), report);
  const path = out ?? (terminal.host.isInteractive && process.stdout.isTTY ? DEFAULT_FILE : "-");
  if (path === "-") await terminal.host.writeOutput(html);
  else if (holdsSomethingElse(path)) throw usageError(`--out: ${path} is not an HTML page, so it is left as it is.`);
  else await naming(path, () => writeFile(path, html, { mode: privateFile }));

  const { messages, calls, compactions, isReplay } = report;
  const sizes = [
    count(messages.length, "message"),
    count(calls.length, "call"),
    count(compactions.length, "compaction"),
  ];
  const window = isReplay && calls[0] ? ` in a window of ${figure(calls[0].window)} tokens` : "";
  terminal.note(`${path === "-" ? "" : `Wrote ${path}: `}${sizes.join(", ")}${window}.`);
}

/** A slip must not replace the transcript or the archive that is being inspected. */
function holdsSomethingElse(path: string): boolean {
  const file = statSync(path, { throwIfNoEntry: false });
  return Boolean(file?.isFile() && file.size > 0) && !/^\s*<(!doctype )?html/i.test(String(readFrom(path, 0, 100)));
}
