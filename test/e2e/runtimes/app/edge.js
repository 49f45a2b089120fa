// A worker that runs `/<object>/<method>` with the posted arguments. The object "worker" is the worker itself.
import { DurableObject } from "cloudflare:workers";
import * as tidemark from "tidemark";
import { durableObjectStore } from "tidemark/cloudflare";
import { conformanceCases } from "../../../adapters/storage/conformance.ts";
import { converse } from "./conversation.js";

export class Archive extends DurableObject {
  store = durableObjectStore(this.ctx.storage);

  converse() {
    return converse(tidemark, this.store);
  }

  async conform(name) {
    await conformanceCases({ durable: true })
      .find((each) => each.name === name)
      .run(this.store);
    return "passed";
  }

  async session(method, ...args) {
    this.engine ??= tidemark.createEngine({ contextWindow: 8_000, store: this.store });
    return (await this.engine).session("chat")[method](...args);
  }

  async deleteBesideOwnTable() {
    const { sql } = this.ctx.storage;
    sql.exec("CREATE TABLE sessions (note TEXT); INSERT INTO sessions VALUES ('mine')");
    await this.session("record", [{ role: "user", content: "forget me" }]);
    const count = () => sql.exec("SELECT count(*) AS n FROM tidemark_rows").one().n;
    const hadRows = count() > 0;
    await (await this.engine).delete({ id: "chat" });
    return { hadRows, rows: count(), own: sql.exec("SELECT note FROM sessions").one().note };
  }

  async refusal(mistake) {
    const open = async () => tidemark.createEngine({ store: mistake ? durableObjectStore(this.ctx) : this.store });
    const error = await open().catch((thrown) => thrown);
    return error instanceof tidemark.TidemarkError && `${error.code}: ${error.message}`;
  }
}

export class KeyValue extends Archive {}

export default {
  async fetch(request, env) {
    const [, object, method] = new URL(request.url).pathname.split("/");
    const args = await request.json();
    if (object === "worker") return Response.json(await converse(tidemark));
    const namespace = object === "key-value" ? env.KeyValue : env.Archive;
    return Response.json((await namespace.getByName(object)[method](...args)) ?? null);
  },
};
