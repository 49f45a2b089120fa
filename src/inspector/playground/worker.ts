// Runs the engine off the page's thread.
import { readRecording } from "../../../adapters/formats/recorded/read-recording.js";
import type { Recording } from "../../../adapters/formats/recorded/recording.js";
import { messageOf, orThrow } from "../../../adapters/tidemark-error.js";
import { skippedLine } from "../../cli/wording.js";
import { pacer } from "../pacer.js";
import { replayReport } from "../replay.js";
import type { Answer, Job } from "./protocol.js";

/** A file is read whole, and a tab has less memory than a process. */
const MOST_BYTES = 200_000_000;

const answer = (message: Answer): void => postMessage(message);
let newest = 0;

addEventListener("message", ({ data: job }: MessageEvent<Job>) => {
  newest = job.id;
  run(job).catch((error) => answer({ id: job.id, type: "failure", message: `${job.file.name}: ${messageOf(error)}` }));
});

async function run({ id, file, conversation, window, budget }: Job): Promise<void> {
  const { kind, sessions, skipped } = await read(file);
  const names = sessions.map((session, index) => session.title ?? session.id ?? `Conversation ${index + 1}`);
  answer({ id, type: "contents", names, skipped: skipped.map(skippedLine) });
  const recorded = sessions[conversation];
  if (!recorded) throw new Error("It no longer holds that conversation.");

  const pause = pacer();
  async function onStep(done: number): Promise<void> {
    if (await pause()) answer({ id, type: "progress", done });
    if (id !== newest) throw new Error("A newer replay has started.");
  }
  const labels = { title: recorded.title ?? file.name, source: kind };
  answer({ id, type: "report", report: await replayReport(recorded, labels, { window, budget, onStep }) });
}

async function read(file: File): Promise<Recording> {
  if (file.size > MOST_BYTES) throw new Error(`It is larger than ${MOST_BYTES / 1e6} MB. Use "tidemark inspect".`);
  return orThrow(readRecording(decode(await file.arrayBuffer())));
}

function decode(bytes: ArrayBuffer): string {
  try {
    // As a stream, so that a last line may be cut off inside a character.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw new Error('It is not UTF-8 text. Save a transcript as UTF-8; open a database with "tidemark inspect".');
  }
}
