/** When to use the recall tools. Stored with the message that carries it, so rewording it breaks no prefix. */
export const RECALL_HINT =
  "[Everything said in this conversation and in earlier ones is archived. Before you guess at an earlier detail or ask for it again, look it up with the recall tools. Skip them when the answer is already in view.]";
