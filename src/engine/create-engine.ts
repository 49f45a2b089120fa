import { checkOptions } from "../../adapters/config/check-options.js";
import { name } from "../../adapters/config/codecs.js";
import type { EngineOptions } from "../../adapters/config/schema/index.js";
import { optional } from "../../adapters/config/setting.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Engine, SessionListing, SessionOptions } from "../../core/ports/session.js";
import type { SessionInfo } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import { Archive, byRecency } from "../archive/archive.js";
import { createSession } from "./create-session.js";
import { openRuntime, type Runtime } from "./runtime.js";
import { nameOf } from "./session-cache.js";
import type { SessionContext } from "./session-context.js";

const label = optional(name, "");

/** Opens the store and returns an engine. One engine serves any number of sessions. */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return engineOn(await openRuntime(options));
}

export function engineOn(runtime: Runtime): Engine {
  const { settings, store, queues } = runtime;
  return {
    session: (id, options) => (runtime.countingSession ?? createSession)(sessionContext(runtime, id, options)),

    async list(filter) {
      queues.assertOpen();
      const { owner = settings.owner ?? "" } = checkOptions({ owner: label }, filter);
      return byRecency(await store.list({ owner })).map(listingOf);
    },

    async delete(target) {
      const { id, owner } = checkOptions({ id: label, owner: label }, target);
      if (id === undefined && (owner === undefined || "id" in target)) {
        throw new TidemarkError(
          "INVALID_OPTION",
          "delete: pass { id } for one session, or { owner } alone for all of an owner's.",
        );
      }
      const scope = { owner: owner ?? settings.owner ?? "", id };
      // Turns under way finish first, so that none writes its session back afterwards.
      const underWay = queues.settled((queue) => JSON.parse(queue)[0] === scope.owner && id === undefined);
      const remove = async () => {
        for (const each of [runtime, runtime.restricted("read"), runtime.restricted("none")]) {
          await each.store.remove(scope);
          each.sessions.clear();
        }
      };
      await queues.run(nameOf({ owner: scope.owner, id: id ?? "" }), async () => {
        await underWay;
        await (runtime.meaning?.deleting(scope, remove) ?? remove());
      });
    },

    embed: async (options) => (await import("../on-demand.js")).embedSessions(runtime, options),
    close: () => runtime.close(),
  };
}

export function sessionContext(runtime: Runtime, id: string, options?: SessionOptions): SessionContext {
  if (!name.is(id))
    throw new TidemarkError("INVALID_OPTION", `session id: expected ${name.name}, got ${showValue(id)}.`);
  const { owner, ...labels } = checkOptions({ owner: label, platform: label, title: label, parent: label }, options);
  const key = { owner: owner ?? runtime.settings.owner ?? "", id };
  if (labels.title) labels.title = String(runtime.privacy.redact(labels.title));
  const access = runtime.privacy.accessOf(id, labels.platform);
  const own = access === "write" ? runtime : runtime.restricted(access);
  return { runtime: own, key, labels, archive: new Archive(own, key) };
}

export const listingOf = ({
  id,
  owner,
  title,
  platform,
  parent,
  messages,
  createdAt,
  updatedAt,
}: SessionInfo): SessionListing => ({
  id,
  owner: owner || undefined,
  title,
  platform,
  parent,
  messages,
  createdAt: new Date(createdAt),
  updatedAt: new Date(updatedAt),
});
