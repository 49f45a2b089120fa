// What a bundled page or worker does. It takes the engine from the root and the store from the subpath.
import * as tidemark from "tidemark";
import { indexedDbStore } from "tidemark/browser";
import { converse } from "./conversation.js";

export async function job() {
  const refusal = await (async () => indexedDbStore(""))().catch((error) => error);
  return {
    memory: await converse(tidemark),
    indexedDb: await converse(tidemark, indexedDbStore(`job ${Math.random()}`)),
    hasOneErrorClass: refusal instanceof tidemark.TidemarkError,
  };
}
