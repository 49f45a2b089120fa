import * as E from "fp-ts/Either";
import { checkReferences } from "../../../core/compaction/cite.js";
import { summaryPrompt } from "../../../core/compaction/prompts.js";
import { readReply } from "../../../core/compaction/read-reply.js";
import type { Summarizer } from "../../../core/ports/models.js";
import type { Ranges } from "../../../core/transcript/ranges.js";
import { inTime } from "../../compaction/ask-model.js";
import type { Runtime } from "../../engine/runtime.js";

/** Has summarizers write the rollups of one reply. One that fails is not asked again for that reply. */
export class RollupWriter {
  readonly failures: string[] = [];
  private readonly summarizers: Summarizer[];

  constructor(private readonly runtime: Runtime) {
    const { rollups, summarizers } = runtime.settings;
    this.summarizers = rollups.summarize && runtime.persists ? [...summarizers] : [];
  }

  get isAvailable(): boolean {
    return this.summarizers.length > 0;
  }

  /** A summary of `record`, whose references stay within `messages`. */
  async write(record: string, messages: Ranges): Promise<string | undefined> {
    const { settings, privacy, countTokens } = this.runtime;
    const { maxTokens } = settings.rollups;
    const prompt = summaryPrompt(record, "detailed", maxTokens, undefined);
    for (const summarizer of [...this.summarizers]) {
      const reply = await inTime((signal) => summarizer(prompt, signal), settings.ladder.timeoutMs);
      const summary = E.flatMap(reply, (raw) => readReply(raw, 2 * maxTokens, countTokens));
      if (E.isRight(summary)) return checkReferences(String(privacy.redact(summary.right.text)), messages);
      this.failures.push(summary.left.code === "NOT_SMALLER" ? "the reply was too long" : summary.left.message);
      this.summarizers.shift();
    }
    return undefined;
  }
}
