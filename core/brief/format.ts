import { type Entry, inOrder, isFile, type Kind } from "./digest.js";

export type Section = "goal" | "files" | Exclude<Kind, "changed" | "read">;

/** In the order of printing. */
const HEADINGS: Readonly<Record<Section, string>> = {
  goal: "First request",
  rule: "Standing instructions",
  fact: "Decisions and facts (later ones win)",
  done: "Done",
  open: "Open",
  error: "Errors with no later success",
  files: "Files",
  command: "Commands",
  turn: "Turns",
};
const SPEAKERS = { user: "User: ", assistant: "Assistant: ", tool: "Tool " };
export const NAMES_LEAD = "Other names seen: ";

/** Where an entry is printed. Entries with the same `line` share one, which opens with `lead`. */
export interface Place {
  readonly section: Section;
  readonly line: string;
  readonly lead: string;
  readonly text: string;
}

/** How a set of entries is laid out, so that the selection can price what the format will print. */
export class Layout {
  /** The folder that most absolute paths share. It is said once. */
  private readonly root: string;

  constructor(
    entries: readonly Entry[],
    private readonly goal: number | undefined,
  ) {
    this.root = commonFolder(
      entries.filter((entry) => isFile(entry) && entry.text.startsWith("/")).map(({ text }) => text),
    );
  }

  heading(section: Section): string {
    return `## ${HEADINGS[section]}${section === "files" && this.root ? ` (under ${this.root})` : ""}`;
  }

  place(entry: Entry): Place {
    const { id, kind, by, text, part } = entry;
    if (kind === "changed" || kind === "read") {
      const path = this.root && text.startsWith(this.root) ? text.slice(this.root.length) : text;
      const folder = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
      const lead = `${kind === "read" ? "Read" : "Changed"}${folder && ` in ${folder}`}: `;
      return { section: "files", line: lead, lead, text: `${path.slice(folder.length)} (#${id})` };
    }
    const section = id === this.goal && by === "user" ? "goal" : kind;
    const isImplied = section === "goal" || section === "rule" || (section !== "turn" && part === undefined);
    const line = by === "tool" ? `${id} ${text}` : `${id} ${section}`;
    return { section, line, lead: isImplied ? "" : SPEAKERS[by], text };
  }

  /** The entries under their headings, in the order of the conversation, each line with its source. */
  format(entries: readonly Entry[], names: readonly string[]): string {
    const sections = new Map(Object.keys(HEADINGS).map((section) => [section, new Map<string, Printed>()]));
    const changedFirst = (a: Entry, b: Entry) => Number(a.kind === "read") - Number(b.kind === "read") || inOrder(a, b);
    for (const entry of entries.toSorted(changedFirst)) {
      const { section, line, lead, text } = this.place(entry);
      const earlier = sections.get(section)?.get(line);
      const start = earlier ? earlier.text + separator(earlier.entry, entry) : `- ${lead}`;
      sections.get(section)?.set(line, { text: start + text, entry });
    }
    const lines = [...sections].flatMap(([section, printed]) =>
      printed.size === 0
        ? []
        : [
            this.heading(section as Section),
            ...Array.from(printed.values(), ({ text, entry }) => (isFile(entry) ? text : `${text} (#${entry.id})`)),
          ],
    );
    return [...lines, ...(names.length > 0 ? [NAMES_LEAD + names.join(" ")] : [])].join("\n");
  }
}

/** A line so far, and the last entry on it. */
interface Printed {
  readonly text: string;
  readonly entry: Entry;
}

function separator(before: Entry, entry: Entry): string {
  if (isFile(entry)) return ", ";
  if (before.part === undefined || entry.part === undefined) return "; ";
  if (entry.part > before.part + 1) return " … ";
  return /[.!?:,;。！？：]$/.test(before.text) ? " " : "; ";
}

/** The deepest folder that holds at least two thirds of the paths, if that saves anything. */
function commonFolder(paths: readonly string[]): string {
  const counts = new Map<string, number>();
  let deepest = "";
  for (const path of paths) {
    for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1)) {
      const folder = path.slice(0, end + 1);
      const count = (counts.get(folder) ?? 0) + 1;
      counts.set(folder, count);
      if (count >= Math.max(3, (paths.length * 2) / 3) && folder.length > deepest.length) deepest = folder;
    }
  }
  return deepest;
}
