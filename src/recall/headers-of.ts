import type { Header } from "../../core/session/log.js";
import type { Archive } from "../archive/archive.js";

/** Looks up messages' headers for one search. They hold the role and the time, which spares reading the message. */
export function headersOf(archive: Archive): (sessionId: string, id: number) => Promise<Header | undefined> {
  const headers = new Map<string, readonly Header[]>();
  return async (sessionId, id) => {
    if (!headers.has(sessionId)) headers.set(sessionId, (await archive.state(sessionId)).headers);
    return headers.get(sessionId)?.[id - 1];
  };
}
