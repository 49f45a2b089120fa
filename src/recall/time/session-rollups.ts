import { type BriefOptions, type Digest, digestOf, formatBrief, mergeDigests } from "../../../core/brief/index.js";
import { leafRecords } from "../../../core/compaction/prompts.js";
import type { Row } from "../../../core/ports/store.js";
import { recallRemover } from "../../../core/recall/searchable-text.js";
import type { Zone } from "../../../core/recall/time/calendar.js";
import { periodOf } from "../../../core/recall/time/parse-period.js";
import { happenedIn, idsOf, type Stretch, stretchesOf } from "../../../core/recall/time/plan-rollups.js";
import type { Header } from "../../../core/session/log.js";
import { sumOf } from "../../../core/sum-of.js";
import { canonicalJson, hashText } from "../../../core/transcript/fingerprint.js";
import type { NumberedMessage } from "../../../core/transcript/message.js";
import { toRanges } from "../../../core/transcript/ranges.js";
import type { SessionContext } from "../../engine/session-context.js";
import { keepRollups, type Rollup, readRollup, rowOf } from "./rollup-rows.js";
import type { RollupWriter } from "./rollup-writer.js";

/** Changing it makes every stored rollup stale. */
const VERSION = 1;
/** A digest holds more than its summary shows, so that a week has something to choose from. */
const DIGEST_FACTOR = 4;
/** Messages that are in memory at once. */
const BATCH = 500;

/** One session's rollups. Each is built when it is first asked for, and again once its messages have changed. */
export class SessionRollups {
  private readonly options: BriefOptions;
  private readonly unsaved: Row[] = [];

  constructor(
    private readonly context: SessionContext,
    private readonly sessionId: string,
    private readonly headers: readonly Header[],
    private readonly zone: Zone,
  ) {
    const { brief, rollups } = context.runtime.settings;
    this.options = { ...brief, maxTokens: DIGEST_FACTOR * rollups.maxTokens };
  }

  async summary(stretch: Stretch, writer: RollupWriter): Promise<{ text: string; method: "brief" | "auxiliary" }> {
    const { maxTokens, summarize } = this.context.runtime.settings.rollups;
    const rollup = await this.rollup(stretch);
    let written = summarize ? rollup.written : undefined;
    if (written === undefined && writer.isAvailable) {
      written = await writer.write(await this.record(stretch, rollup.digest), toRanges(idsOf(stretch)));
      if (written !== undefined) this.keep(stretch, { ...rollup, written });
    }
    await keepRollups(this.context, this.sessionId, this.headers, this.unsaved.splice(0));
    if (written !== undefined) return { text: written, method: "auxiliary" };
    // A period's first request is not the conversation's goal, and must not be headed as one.
    return {
      text: formatBrief([{ ...rollup.digest, goal: undefined }], { ...this.options, maxTokens }),
      method: "brief",
    };
  }

  private async rollup(stretch: Stretch): Promise<Rollup> {
    const sources = stretch.days.map(({ ids }) => ids.map((id) => [id, this.headers[id - 1]?.print]));
    const stamp = hashText(canonicalJson([VERSION, this.options, sources]));
    const stored = await readRollup(this.context, this.sessionId, stretch, stamp);
    if (stored) return stored;
    const digests: Digest[] = [];
    if (stretch.level === "day") {
      for await (const batch of this.batches(idsOf(stretch))) digests.push(digestOf(batch, this.options));
    } else {
      for (const day of stretchesOf(stretch.days, "day")) digests.push((await this.rollup(day)).digest);
    }
    const rollup = { stamp, digest: (digests.length === 1 && digests[0]) || mergeDigests(digests, this.options) };
    this.keep(stretch, rollup);
    return rollup;
  }

  /** A part of a day, week or month must not take the place of the whole. */
  private keep(stretch: Stretch, rollup: Rollup): void {
    const whole = periodOf(stretch, this.zone);
    const count = sumOf(this.headers, (header) => Number(happenedIn(header, whole)));
    if (count !== idsOf(stretch).length) return;
    const row = rowOf(stretch, rollup);
    const earlier = this.unsaved.findIndex(({ kind, id }) => kind === row.kind && id === row.id);
    this.unsaved[earlier < 0 ? this.unsaved.length : earlier] = row;
  }

  /** What a summarizer reads: the messages if they fit one request, and otherwise a long brief of them. */
  private async record(stretch: Stretch, digest: Digest): Promise<string> {
    const { leafTokens } = this.context.runtime.settings.graph;
    const ids = idsOf(stretch);
    const tokens = sumOf(ids, (id) => this.headers[id - 1]?.tokens ?? 0);
    if (tokens > leafTokens) return formatBrief([digest], this.options);
    const messages: NumberedMessage[] = [];
    for await (const batch of this.batches(ids)) messages.push(...batch);
    return leafRecords(messages, leafTokens).join("\n");
  }

  /** Without what the recall tools brought back, which is of other days. */
  private async *batches(ids: readonly number[]): AsyncGenerator<NumberedMessage[]> {
    const withoutRecall = recallRemover();
    for (let done = 0; done < ids.length; done += BATCH) {
      const messages = await this.context.archive.messagesById(this.sessionId, ids.slice(done, done + BATCH));
      yield messages.map(withoutRecall);
    }
  }
}
