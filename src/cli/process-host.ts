import { buffer } from "node:stream/consumers";
import { type Host, OutputClosed } from "./terminal.js";

/** The streams and environment of this process. */
export function processHost(): Host {
  const { stdin, stdout, stderr, env } = process;
  // A failed write reaches its callback too; with no listener it would also crash the process.
  for (const stream of [stdout, stderr]) stream.on("error", () => {});
  return {
    env,
    isInteractive: Boolean(stderr.isTTY),
    readInput: () => buffer(stdin),
    writeError: (text) => void stderr.write(text),
    writeOutput: (text) =>
      new Promise((resolve, reject) => {
        stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
          if (error) reject(error.code === "EPIPE" ? new OutputClosed() : error);
          else resolve();
        });
      }),
  };
}
