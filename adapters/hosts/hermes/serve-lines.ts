import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { messageOf } from "../../tidemark-error.js";

/** Puts a question to the caller, who is waiting for the result. */
export type Ask = (question: Fields) => Promise<unknown>;
export type Handle = (method: string, params: Fields, ask: Ask) => Promise<unknown>;

/**
 * Speaks the plugin's protocol, one JSON object a line, until the input ends and every call has its answer.
 *
 *     → { id, method, params }            ← { id, result } or { id, error }
 *     ← { id, number, question }          → { answers: number, result } or { answers: number, error }
 */
export async function serveLines(input: Readable, write: (line: string) => void, handle: Handle): Promise<void> {
  const send = (message: Fields) => write(`${JSON.stringify(message)}\n`);
  const questions = new Map<unknown, (answer: Fields) => void>();
  const calls = new Set<Promise<void>>();
  let asked = 0;
  let hasEnded = false;

  const askFor =
    (id: unknown): Ask =>
    (question) =>
      new Promise((resolve, reject) => {
        if (hasEnded) return reject(new Error("Hermes has gone"));
        const number = ++asked;
        questions.set(number, ({ result, error }) => {
          questions.delete(number);
          if (error === undefined) resolve(result);
          else reject(new Error(String(error)));
        });
        send({ id, number, question });
      });

  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    const message = parseJson(line);
    // Only a caller that died while writing leaves such a line.
    if (!isFields(message)) continue;
    const { id, method, params, answers } = message;
    if (answers !== undefined) {
      questions.get(answers)?.(message);
      continue;
    }
    const call: Promise<void> = handle(String(method), isFields(params) ? params : {}, askFor(id))
      .then(
        (result) => send({ id, result }),
        (error) => send({ id, error: messageOf(error) }),
      )
      .finally(() => calls.delete(call));
    calls.add(call);
  }
  hasEnded = true;
  for (const settle of questions.values()) settle({ error: "Hermes has gone" });
  await Promise.all(calls);
}
