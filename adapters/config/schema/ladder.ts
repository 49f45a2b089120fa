import type { Summarizer } from "../../../core/ports/models.js";
import { callback, listOf, oneOf, whole } from "../codecs.js";
import { setting } from "../setting.js";

export const ladderSchema = {
  strategy: setting(
    oneOf("brief", "warm", "auxiliary"),
    "brief",
    "The first rung of the ladder: who is asked to write the summary.",
  ),
  summarizers: setting(listOf(callback<Summarizer>()), [], "Auxiliary models, in the order in which they are tried."),
  ladder: {
    timeoutMs: setting(whole(1), 120_000, "How long one request to a model may take."),
    maxRequests: setting(whole(1), 100, "The most requests that one auxiliary summary may need. More go to the brief."),
    breakerFailures: setting(whole(1), 2, "After this many failed compactions in a row, a rung is left out."),
    breakerCooldownMs: setting(whole(0), 300_000, "How long it is left out before it gets another try."),
  },
};
