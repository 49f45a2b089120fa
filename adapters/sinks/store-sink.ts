import { rowOf } from "../../core/checkpoint/blocks.js";
import type { Family } from "../../core/checkpoint/family.js";
import type { CheckpointSink } from "../../core/ports/checkpoint.js";
import type { Connection } from "../../core/ports/store.js";
import { hashText } from "../../core/transcript/fingerprint.js";

const KIND = "checkpoint-block";

/** An id is a tag for the session and the number of the row. */
const ID = /^([\da-f]{8})-([\da-f]{1,12})$/;
const tagOf = (sessionId: string): string => hashText(JSON.stringify(sessionId)).slice(0, 8);
const idOf = (sessionId: string, title: string): string => `${tagOf(sessionId)}-${rowOf(title).toString(16)}`;

/** The engine's own store as the sink of one family. A block is a row of its session, and is deleted with it. */
export function storeSink(store: Connection, owner: string, { root, members }: Family): CheckpointSink {
  const tagged = members.map((id) => ({ id, tag: tagOf(id) }));

  async function get(blockId: string): Promise<string | undefined> {
    const [, tag, number = ""] = ID.exec(blockId) ?? [];
    const row = Number.parseInt(number, 16);
    for (const { id } of tagged.filter((member) => member.tag === tag)) {
      const [found] = await store.read({ owner, id }, KIND, row, row);
      if (found) return JSON.parse(found.body);
    }
    return undefined;
  }

  return {
    get,
    async put({ sessionId, title, content }) {
      await store.put({ owner, id: sessionId }, [{ kind: KIND, id: rowOf(title), body: JSON.stringify(content) }]);
      return idOf(sessionId, title);
    },
    async find({ title }) {
      const row = rowOf(title);
      for (const id of new Set([root, ...members])) {
        if ((await store.read({ owner, id }, KIND, row, row)).length > 0) return idOf(id, title);
      }
      return undefined;
    },
  };
}
