import { messageLine, sessionLine } from "../../adapters/formats/recorded/tidemark-export.js";
import type { SessionInfo } from "../../core/ports/store.js";
import { headerOf } from "../../core/session/state.js";
import type { SessionContext } from "../engine/session-context.js";
import { printOf } from "../turn/input.js";
import type { Archive } from "./archive.js";
import type { StoredMessage } from "./stored-message.js";

const PAGE = 200;

/** A session as JSON Lines: its labels, current branch and pins, then every message of every branch. */
export async function* exportSession(context: SessionContext, info: SessionInfo): AsyncGenerator<string> {
  const { archive } = context;
  const { id, owner, title, platform } = info;
  const state = await archive.state(id);
  const { headers, preamble, path, pins } = state;
  yield sessionLine({ id, owner: owner || undefined, title, platform, parent: info.parent, preamble, path, pins });
  for await (const { id: number, format, at, source, data } of eachMessage(archive, id, 1, headers.length)) {
    const { parent, print } = headerOf(state, number);
    const isOwnPrint = print === printOf(context, data, format);
    yield messageLine(number, { format: format.name, at, source, parent, print: isOwnPrint ? undefined : print, data });
  }
}

/** Messages `first` to `last`, which must all exist, read a page at a time. */
export async function* eachMessage(
  archive: Archive,
  sessionId: string,
  first: number,
  last: number,
): AsyncGenerator<StoredMessage> {
  for (let start = first; start <= last; start += PAGE) {
    const ids = Array.from({ length: Math.min(PAGE, last - start + 1) }, (_, offset) => start + offset);
    yield* await archive.messagesById(sessionId, ids);
  }
}
