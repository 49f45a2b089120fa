import { orThrow } from "../../adapters/tidemark-error.js";
import { showDays, type Zone } from "../../core/recall/time/calendar.js";
import { type Period, parsePeriod } from "../../core/recall/time/parse-period.js";
import { activeDays, idsOf, levelFor, levels, type Stretch, stretchesOf } from "../../core/recall/time/plan-rollups.js";
import type { Fields } from "../../core/transcript/json.js";
import { showSpan, toRanges } from "../../core/transcript/ranges.js";
import { presentOf } from "../recall/time/present.js";
import { RollupWriter } from "../recall/time/rollup-writer.js";
import { SessionRollups } from "../recall/time/session-rollups.js";
import { choice, defaulted, integer, optional, required, text } from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { locateSession, reachNote } from "./locate.js";
import { noteOf } from "./note-of.js";
import { listPage } from "./show.js";

const MOST_RUNS = 8;

export const lcmRecent = defineTool({
  description:
    "What happened in a period: summaries by day, week or month, newest first, each line with its (#N). For more detail, ask again for one of a section's days.",
  arguments: {
    period: required(
      text,
      'English or German: "today", "7d", "last 6h", "last week", "since Monday", "im März", "2025-03-01 to 2025-03-09"',
    ),
    scope: defaulted(
      choice(["conversation", "all"], ["current"]),
      "conversation",
      "all: every conversation of the user",
    ),
    session_id: optional(text),
    level: optional(choice(levels)),
    limit: defaulted(integer(1, 200), 10),
    offset: defaulted(integer(0), 0),
  },
  async run(context, args) {
    const { runtime, archive, key } = context;
    const present = await presentOf(runtime);
    const { zone } = present;
    const period = orThrow(parsePeriod(args.period, present));
    const isEverywhere = args.scope === "all" && args.session_id === undefined;

    const active = [];
    let lastBefore = -Infinity;
    for (const { id, title } of isEverywhere
      ? await archive.sessions()
      : [await locateSession(context, args.session_id)]) {
      const { headers } = await archive.state(id);
      const days = activeDays(headers, period, zone);
      if (days.length > 0) active.push({ id, title, days, rollups: new SessionRollups(context, id, headers, zone) });
      for (const { at } of headers) if (at < period.start) lastBefore = Math.max(lastBefore, at);
    }
    const level = args.level ?? levelFor(active.flatMap(({ days }) => days));
    const sections = active
      .flatMap((session) => stretchesOf(session.days, level).map((stretch) => ({ session, stretch })))
      .sort((a, b) => b.stretch.first - a.stretch.first);

    const writer = new RollupWriter(runtime);
    const { shown, next } = await listPage(sections, args, async ({ session, stretch }) => {
      const { text: summary, method } = await session.rollups.summary(stretch, writer);
      return {
        period: showPart(stretch, period, zone),
        ...(session.id !== key.id && { session_id: session.id, title: session.title }),
        summary,
        method,
        ...showLineage(session.id, stretch),
      };
    });
    const note = noteOf(
      sections.length === 0 && "No messages in this period.",
      sections.length === 0 && lastBefore > -Infinity && `The last one before it is of ${zone.show(lastBefore)}.`,
      sections.length === 0 && !isEverywhere && archive.hasOwner && 'scope "all" looks in other conversations too.',
      shown.some(({ session_id }) => session_id) && "To expand a section's (#N), pass its session_id too.",
      writer.failures.length > 0 && `A summarizer failed (${writer.failures.join("; ")}).`,
      isEverywhere && reachNote(context),
    );
    return {
      from: zone.show(period.start),
      to: zone.show(period.end - 1),
      time_zone: zone.name,
      level,
      sections: shown,
      note,
      next,
    };
  },
});

/** The days of a stretch that lie in the period. */
const showPart = ({ first, last }: Stretch, { start, end }: Period, zone: Zone): string =>
  showDays({ first: Math.max(first, zone.dayOf(start)), last: Math.min(last, zone.dayOf(end - 1)) });

function showIds(ids: readonly number[]): string {
  const runs = toRanges(ids);
  return runs.length > MOST_RUNS ? `${ids.length} of ${showSpan(runs)}` : runs.map((run) => showSpan([run])).join(", ");
}

/** The way down: from a week or month to its days, and from a day to its messages. */
function showLineage(sessionId: string, stretch: Stretch): Fields {
  const ids = idsOf(stretch);
  if (stretch.level !== "day") {
    const days = stretch.days.map(({ day, ids }) => [showDays({ first: day, last: day }), showIds(ids)]);
    return { messages: showIds(ids), days: Object.fromEntries(days) };
  }
  const before = (ids[0] ?? 1) - 1;
  const limit = (ids.at(-1) ?? 0) - before;
  return {
    messages: showIds(ids),
    read: { tool: "lcm_load_session", session_id: sessionId, after_store_id: before || undefined, limit },
  };
}
