import type { Summarizer } from "../../../core/ports/models.js";
import { callback, listOf, oneOf } from "../codecs.js";
import { setting } from "../setting.js";

export const ladderSchema = {
  strategy: setting(
    oneOf("brief", "warm", "auxiliary"),
    "brief",
    "The first rung of the ladder: who is asked to write the summary.",
  ),
  summarizers: setting(listOf(callback<Summarizer>()), [], "Auxiliary models, in the order in which they are tried."),
};
