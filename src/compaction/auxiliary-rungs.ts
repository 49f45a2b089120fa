import * as E from "fp-ts/Either";
import { pipe } from "fp-ts/function";
import * as TE from "fp-ts/TaskEither";
import { checkReferences } from "../../core/compaction/cite.js";
import { accountTokens } from "../../core/compaction/compose-summary.js";
import type { SummaryNode } from "../../core/compaction/graph.js";
import { NODE_TOKENS, withTexts } from "../../core/compaction/grow-graph.js";
import { leafRecords, nodesRecord, type Style, summaryPrompt } from "../../core/compaction/prompts.js";
import type { Summarizer } from "../../core/ports/models.js";
import { type Problem, problem } from "../../core/problem.js";
import { sumOf } from "../../core/sum-of.js";
import { toIds } from "../../core/transcript/ranges.js";
import { askModel } from "./ask-model.js";
import { type Answer, type Job, LEAST_REPLY, NO_ROOM, type Rung } from "./rung.js";

/** One rung for each summarizer. They share their work: each goes on from the request at which the last one failed. */
export function auxiliaryRungs(job: Job): Rung[] {
  const { summarizers } = job.turn.draft.context.runtime.settings;
  let writer: NodeWriter | undefined;
  if (job.growth.added.length === 0) return [];
  return summarizers.map((summarizer, index) => ({
    name: { method: "auxiliary", summarizer: index },
    async plan() {
      writer ??= new NodeWriter(job);
      return writer.plan(summarizer);
    },
  }));
}

/** Has summarizers write the text of each new node: leaves from their messages, the rest from their children. */
class NodeWriter {
  private readonly nodes: ReadonlyMap<number, SummaryNode>;
  private readonly leaves: ReadonlyMap<number, readonly string[]>;
  /** The room for one node's text. */
  private readonly tokens: number;
  private readonly leavingTokens: number;
  /** The replies so far, by node: one for each of its records. */
  private readonly replies = new Map<number, string[]>();

  constructor(private readonly job: Job) {
    const { earlier, growth, leaving, layout, settings } = job;
    const messages = new Map(leaving.map((message) => [message.id, message]));
    const below = (leaf: SummaryNode) => toIds(leaf.messages).flatMap((id) => messages.get(id) ?? []);
    const leaves = growth.added.filter((node) => node.children.length === 0);
    this.nodes = new Map([...earlier, ...growth.added].map((node) => [node.id, node]));
    this.leaves = new Map(leaves.map((leaf) => [leaf.id, leafRecords(below(leaf), settings.graph.leafTokens)]));
    this.leavingTokens = sumOf(leaves, (leaf) => leaf.sourceTokens);
    const room = accountTokens(growth.frontier, layout);
    this.tokens = Math.min(room, NODE_TOKENS, Math.max(2 * LEAST_REPLY, room / Math.min(4, growth.frontier.length)));
  }

  plan(summarizer: Summarizer): E.Either<Problem, TE.TaskEither<Problem, Answer>[]> {
    const { growth, turn } = this.job;
    const { maxRequests } = turn.draft.context.runtime.settings.ladder;
    const requests = sumOf(growth.added, ({ id }) => this.leaves.get(id)?.length ?? 1);
    if (this.tokens < LEAST_REPLY) return E.left(NO_ROOM);
    return requests > maxRequests
      ? E.left(problem("TOO_LARGE", `it would take ${requests} requests, and ladder.maxRequests is ${maxRequests}`))
      : E.right([this.writeAll(summarizer, "detailed"), this.writeAll(summarizer, "terse")]);
  }

  private writeAll(summarizer: Summarizer, style: Style): TE.TaskEither<Problem, Answer> {
    const { growth } = this.job;
    return pipe(
      growth.added,
      TE.traverseSeqArray((node) => () => this.write(node, summarizer, style)),
      TE.bimap(
        ({ code, message }) => problem(code, `for a ${style} summary, ${message}`),
        () => ({ growth: withTexts(growth, new Map(growth.added.map((node) => [node.id, this.textOf(node)]))) }),
      ),
    );
  }

  private async write(node: SummaryNode, summarizer: Summarizer, style: Style): Promise<E.Either<Problem, void>> {
    const { turn, layout } = this.job;
    const records = this.leaves.get(node.id) ?? [this.childrenRecord(node)];
    const tokens = Math.max(LEAST_REPLY, this.tokens / records.length);
    const replies = this.replies.get(node.id) ?? [];
    this.replies.set(node.id, replies);
    for (const record of records.slice(replies.length)) {
      const size = layout.count(record);
      const prompt = summaryPrompt(
        record,
        style,
        Math.max(LEAST_REPLY, Math.min(tokens, size / 2)),
        turn.options.focus,
      );
      // One small record among large ones need not shrink.
      const sourceTokens = Math.max(size, Math.min(tokens, this.leavingTokens));
      const reply = await askModel(turn, (signal) => summarizer(prompt, signal), sourceTokens)();
      if (E.isLeft(reply)) return reply;
      replies.push(checkReferences(reply.right.text, node.messages));
    }
    return E.right(undefined);
  }

  /** A child that the brief condensed is preceded by what models wrote below it. */
  private childrenRecord({ children }: SummaryNode): string {
    const ids = children.flatMap((id) => [...((!this.replies.has(id) && this.nodes.get(id)?.accounts) || []), id]);
    const nodes = ids.flatMap((id) => this.nodes.get(id) ?? []);
    return nodesRecord(nodes.map((node) => ({ messages: node.messages, text: this.textOf(node) })));
  }

  private textOf({ id, text }: SummaryNode): string {
    const replies = this.replies.get(id) ?? [text];
    // As sections, the parts of a long message are shortened evenly.
    return replies.map((reply, index) => (replies.length > 1 ? `### Part ${index + 1}\n${reply}` : reply)).join("\n");
  }
}
