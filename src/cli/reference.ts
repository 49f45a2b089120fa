import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { SessionInfo } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import { usageError } from "./command.js";
import type { OpenArchive } from "./open-archive.js";
import { count } from "./wording.js";

export interface Reference {
  readonly info: SessionInfo;
  /** Undefined for the whole session. */
  readonly range: readonly [first: number, last: number] | undefined;
}

const RANGE = /^\(?#?(\d{1,15})(?:(?:-|–|\.\.)#?(\d{1,15}))?\)?$/;

/** Reads `chat#17`, `chat#10-20`, `chat 17` or `chat`; and `17` or `#17`, of the named or the only session. */
export function resolveReference(archive: OpenArchive, words: readonly string[], named: string | undefined): Reference {
  const [id, numbers] = split(archive, words, named);
  if (named !== undefined && id !== undefined && id !== named) {
    throw usageError(`${showValue(id)} and --session ${showValue(named)} name two sessions.`);
  }
  const info = archive.find(id ?? named);
  if (numbers === undefined) return { info, range: undefined };

  const [, start, end = start] = RANGE.exec(numbers) ?? [];
  const [first, last] = [Number(start), Number(end)];
  if (!(first <= last))
    throw usageError(`expected a message number or a range such as 10-20, got ${showValue(numbers)}.`);
  if (first < 1 || first > info.messages) {
    const size = count(info.messages, "message");
    throw new TidemarkError("NOT_FOUND", `Session ${showValue(info.id)} has no message #${first}: it has ${size}.`);
  }
  return { info, range: [first, Math.min(last, info.messages)] };
}

function split(archive: OpenArchive, [word, second]: readonly string[], named: string | undefined) {
  if (word === undefined || second !== undefined) return [word, second];
  if (named === undefined && archive.all.some(({ id }) => id === word)) return [word];
  if (RANGE.test(word)) return [undefined, word];
  const mark = word.lastIndexOf("#");
  return mark < 0 ? [word] : [word.slice(0, mark), word.slice(mark + 1)];
}
