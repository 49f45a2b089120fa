import { editFor } from "../../core/compaction/amendment.js";
import { summaryText } from "../../core/compaction/summary-message.js";
import { BRIDGE_TEXT } from "../../core/compaction/view.js";
import type { Carried } from "../../core/session/log.js";
import { formOf, shownPrint } from "../../core/session/state.js";
import { toHost } from "../archive/stored-message.js";
import { carriedOriginals } from "./carried-originals.js";
import { currentView, type TurnContext } from "./turn-context.js";

/** The view as the host's messages. Whatever the input already holds in the right form is passed through as it is. */
export async function render(turn: TurnContext): Promise<unknown[]> {
  const { draft, history } = turn;
  const { format } = history;
  const { preamble, compaction, bridged, tail } = currentView(turn);

  const ids = [...preamble, ...tail];
  const given = ids.map((id) => history.given(id, shownPrint(draft.state, id)));
  const missing = await history.originals(ids.filter((_, index) => given[index] === undefined));
  const made = new Map(
    missing.map(({ id, data }) => {
      const form = formOf(draft.state, id);
      return [id, toHost(format, form ? format.rewrite(data, editFor(id, form.amendment)) : data)];
    }),
  );
  const messages = ids.map((id, index) => given[index] ?? made.get(id));
  if (!compaction) return messages;

  const { archive, key } = draft.context;
  const text = async () =>
    turn.freshSummary?.id === compaction.id ? turn.freshSummary.text : archive.compactionText(key.id, compaction.id);
  const summary =
    history.issued(compaction.prints[0]) ??
    toHost(format, await summaryMessage(turn, await text(), compaction.carried));
  const bridge = bridged
    ? [history.issued(compaction.prints[1]) ?? toHost(format, format.create("assistant", BRIDGE_TEXT))]
    : [];
  return messages.toSpliced(preamble.length, 0, summary, ...bridge);
}

/** One user message for the summary and all that is carried over, since some chat templates refuse two in a row. */
export async function summaryMessage(
  turn: TurnContext,
  summary: string,
  carried: readonly Carried[],
): Promise<unknown> {
  const originals = await carriedOriginals(
    turn,
    carried.map(({ id }) => id),
  );
  const items = carried.flatMap((item, index) => (originals[index] ? { ...item, message: originals[index] } : []));
  const request = items.find(({ reason, dropMedia }) => reason === "request" && !dropMedia);
  return turn.history.format.create("user", summaryText(summary, items), request?.message.data);
}
