import { ASKED, type Digest } from "../brief/digest.js";
import { type Line, statusOf } from "../brief/status.js";
import type { Language } from "./language.js";

export interface OpenerFacts {
  readonly sessionId: string;
  readonly title: string | undefined;
  readonly language: Language;
  /** Whether the messages are in the archive, so that a new chat can look them up by number. */
  readonly isArchived: boolean;
}

const STATUS_TOKENS = 320;
const MOST_POINTS = 8;

const WORDING = {
  en: {
    intro: (title: string, id: string) => `Let's pick up our earlier chat${title} (session ${id}).`,
    quoted: (title: string) => ` “${title}”`,
    fetch: "Fetch its history with session_search before you rely on details. The (#N) below are its messages.",
    mayFetch: "If you have session_search, fetch its history. Otherwise ask me for any details you need.",
    goal: "Goal",
    status: "Status",
    open: "Still open",
    by: { user: "Me", assistant: "Assistant", tool: "Tool" },
    asked: ASKED,
    failed: "failed",
  },
  de: {
    intro: (title: string, id: string) => `Wir machen mit unserem früheren Chat${title} weiter (Sitzung ${id}).`,
    quoted: (title: string) => ` „${title}“`,
    fetch:
      "Hol dir den Verlauf mit session_search, bevor du dich auf Einzelheiten verlässt. (#N) verweist auf die Nachrichten dort.",
    mayFetch: "Falls du session_search hast, hol dir damit den Verlauf. Sonst frag mich nach fehlenden Einzelheiten.",
    goal: "Ziel",
    status: "Stand",
    open: "Noch offen",
    by: { user: "Ich", assistant: "Assistent", tool: "Tool" },
    asked: " [gefragt war: ",
    failed: "schlug fehl",
  },
};

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A smaller budget, unlike a cut, leaves it to the brief which points go. */
function shortStatus(digests: readonly Digest[], tokens: number): ReturnType<typeof statusOf> {
  const found = statusOf(digests, tokens);
  return found.status.length + found.open.length > MOST_POINTS ? shortStatus(digests, Math.floor(tokens * 0.9)) : found;
}

/** A few lines to paste into a new chat. `digests` cover the conversation, oldest first. */
export function formatOpener(
  digests: readonly Digest[],
  { sessionId, title, language, isArchived }: OpenerFacts,
): string {
  const wording = WORDING[language];
  const { goal, status, open } = shortStatus(digests, STATUS_TOKENS);
  const show = ({ id, by, text }: Line) =>
    oneLine(by === "tool" ? text.replace(' failed: "', ` ${wording.failed}: "`) : text.replace(ASKED, wording.asked)) +
    (isArchived ? ` (#${id})` : "");
  const section = (heading: string, lines: readonly Line[]) =>
    lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `- ${wording.by[line.by]}: ${show(line)}`)] : [];
  return [
    wording.intro(title ? wording.quoted(oneLine(title)) : "", JSON.stringify(sessionId)),
    isArchived ? wording.fetch : wording.mayFetch,
    ...(goal ? [`${wording.goal}: ${show(goal)}`] : []),
    ...section(wording.status, status),
    ...section(wording.open, open),
  ].join("\n");
}
