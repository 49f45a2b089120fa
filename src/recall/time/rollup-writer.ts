import * as E from "fp-ts/Either";
import { messageOf } from "../../../adapters/tidemark-error.js";
import { checkReferences } from "../../../core/compaction/cite.js";
import { summaryPrompt } from "../../../core/compaction/prompts.js";
import { readReply } from "../../../core/compaction/read-reply.js";
import type { Summarizer } from "../../../core/ports/models.js";
import { maskSecrets } from "../../../core/secrets.js";
import type { Ranges } from "../../../core/transcript/ranges.js";
import { sliceText } from "../../../core/transcript/slice-text.js";
import { untilAborted } from "../../engine/abort.js";
import type { Runtime } from "../../engine/runtime.js";

/** Timers fire at once if given more. */
const LONGEST_TIMER = 2 ** 31 - 1;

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
    for (let summarizer = this.summarizers[0]; summarizer; summarizer = this.summarizers[0]) {
      const signal = AbortSignal.timeout(Math.min(settings.ladder.timeoutMs, LONGEST_TIMER));
      try {
        const reply = await untilAborted(Promise.resolve(summarizer(prompt, signal)), signal);
        const summary = readReply(reply, 2 * maxTokens, countTokens);
        if (E.isRight(summary)) return checkReferences(String(privacy.redact(summary.right.text)), messages);
        this.failures.push(summary.left.code === "NOT_SMALLER" ? "the reply was too long" : summary.left.message);
      } catch (error) {
        this.failures.push(signal.aborted ? "timed out" : sliceText(maskSecrets(messageOf(error)), 0, 200));
      }
      this.summarizers.shift();
    }
    return undefined;
  }
}
