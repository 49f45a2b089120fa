// A user's code, which is only type-checked.
import { brief, createEngine, type EngineOptions, type Session, TidemarkError } from "tidemark";
import { estimateTokens, readUsage } from "tidemark/core";
import { createFetch } from "tidemark/fetch";
import { fileStore, folderSink } from "tidemark/node";

export async function chat(messages: { role: string; content: string }[], usage: unknown): Promise<number> {
  const options: EngineOptions = { notices: { thresholds: [0.7, 0.9] }, checkpoint: { sink: folderSink("notes") } };
  const engine = await createEngine({ ...options, contextWindow: 200_000, store: fileStore("chats.db"), tools: "all" });
  const session = engine.session("chat-42", { owner: "user-7" });
  const turn = await session.prepare(messages);
  createFetch(session, { fetch }) satisfies typeof fetch;
  return estimateTokens(brief(turn.messages, { maxTokens: 2_000 })) + (readUsage(usage)?.prompt ?? 0);
}

export const codeOf = (error: unknown): string | undefined => (error instanceof TidemarkError ? error.code : undefined);

export async function mistakes(session: Session) {
  // @ts-expect-error: a misspelt option
  await createEngine({ contextWindw: 200_000 });
  // @ts-expect-error: one in a section
  await createEngine({ notices: { treshold: [0.7] } });
  // @ts-expect-error: a misspelt value
  await createEngine({ strategy: "breif" });
  // @ts-expect-error: a path for a store
  await createEngine({ store: "chats.db" });
  // @ts-expect-error: a misspelt option
  await session.prepare([], { contextwindow: 8_000 });
  // @ts-expect-error: a misspelt format
  await session.prepare([], { format: "antropic" });
  // @ts-expect-error: a misspelt option
  brief([], { maxToken: 100 });
  // @ts-expect-error: a misspelt option
  fileStore("chats.db", { readonyl: true });
  // @ts-expect-error: a misspelt option
  createFetch(session, { fech: fetch });
}
