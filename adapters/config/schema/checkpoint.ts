import type { CheckpointSink } from "../../../core/ports/checkpoint.js";
import { flag, name, oneOf, port, whole } from "../codecs.js";
import { checked, optional, type Resolved, setting } from "../setting.js";

const sinkObject = port<CheckpointSink>("a sink", "put");

const sink = checked<"store" | CheckpointSink>(
  '"store", or a sink such as folderSink(path): an object with a put method and, if any, a maxBytes of at least 1000',
  (value) =>
    value === "store" || (sinkObject.is(value) && (value.maxBytes === undefined || whole(1_000).is(value.maxBytes))),
);

export const checkpointSchema = {
  sink: optional(sink, 'Where prose is written before it leaves the view. `"store"` is the engine\'s own store.'),
  required: setting(flag, false, "Compact nothing until the sink has confirmed the checkpoint."),
  partChars: setting(whole(0), 36_000, "The most characters in one part, clamped to 1,000–40,000."),
  timeoutMs: setting(whole(1), 30_000, "The time that one checkpoint may take. The next try goes on where it stopped."),
  category: setting(name, "compaction-checkpoints", "The category that blocks are filed under in ctx."),
  sensitivity: setting(
    oneOf("public", "internal", "personal", "credentials"),
    "internal",
    "The sensitivity that blocks are given in ctx.",
  ),
};

export type CheckpointSettings = Resolved<typeof checkpointSchema>;

/** What is wrong with the settings taken together, worded like the complaints of `resolve`. */
export const checkpointComplaints = ({ sink, required }: CheckpointSettings): string[] =>
  required && !sink ? ['checkpoint.required needs a checkpoint.sink, such as "store" or folderSink(path)'] : [];
