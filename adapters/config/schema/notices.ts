import { flag, listOf, name, oneOf, share } from "../codecs.js";
import { checked, setting } from "../setting.js";

const thresholds = checked<readonly [number, number]>(
  "two shares above 0 and at most 1, the smaller first, such as [0.7, 0.9]",
  (value) => Array.isArray(value) && value.length === 2 && value.every(share.is) && Number(value[0]) < Number(value[1]),
);

export const noticesSchema = {
  enabled: setting(flag, true, "Whether to say that a chat is getting long."),
  thresholds: setting(thresholds, [0.7, 0.9], "The fill at which the first notice and the urgent one are due."),
  basis: setting(
    oneOf("compaction", "window"),
    "compaction",
    "What the fill is a share of. With compaction off it is always the window.",
  ),
  language: setting(
    oneOf("auto", "en", "de"),
    "auto",
    "The language of notices and openers. `auto` follows the conversation.",
  ),
  delivery: setting(
    oneOf("event", "model"),
    "event",
    "`model` also asks the model to pass the notice on, in that turn's user message.",
  ),
  disabledPlatforms: setting(
    listOf(name),
    ["cron", "subagent", "kanban", "batch", "webhook"],
    "Platforms where nobody reads notices.",
  ),
};
