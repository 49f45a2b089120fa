// A user's code, which is only type-checked.
import OpenAI from "openai";
import type { Session } from "tidemark";
import { createFetch, prepareAndSend, providerTools } from "tidemark/fetch";

type Message = OpenAI.ChatCompletionMessageParam;
/** False for `any` too. */
type IsSame<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

export async function chat(session: Session, messages: Message[]) {
  const client = new OpenAI({ fetch: createFetch(session) });
  const tools = providerTools(session).definitions;

  const turn = await session.prepare(messages, { tools });
  true satisfies IsSame<typeof turn.messages, Message[]>;
  const reply = await prepareAndSend(session, turn.messages, (view) =>
    client.chat.completions.create({ model: "gpt", messages: view, tools }),
  );
  true satisfies IsSame<typeof reply.choices, OpenAI.ChatCompletion.Choice[]>;
  await session.observe(reply.usage);
}
