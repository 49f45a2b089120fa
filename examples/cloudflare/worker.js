// One Durable Object for each chat. POST /<chat> with its messages to get the view; GET /<chat>?q=words to search.
// It checks no credentials: put your own in front before you deploy it.
import { DurableObject } from "cloudflare:workers";
import { createEngine } from "tidemark";
import { durableObjectStore } from "tidemark/cloudflare";

export class Chat extends DurableObject {
  #engine = createEngine({ contextWindow: 2_400, store: durableObjectStore(this.ctx.storage) });

  async fetch(request) {
    const session = (await this.#engine).session("chat");
    if (request.method === "POST") return Response.json(await session.prepare(await request.json()));
    return Response.json(await session.search(new URL(request.url).searchParams.get("q") ?? ""));
  }
}

export default {
  fetch: (request, env) => env.Chat.getByName(new URL(request.url).pathname).fetch(request),
};
