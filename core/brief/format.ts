import { type Digest, type Entry, inOrder, isFile, isGoal, type Kind, lastExchange } from "./digest.js";

export type Section = "goal" | "files" | "last" | Exclude<Kind, "changed" | "read" | "located">;

/** In the order of printing. */
const HEADINGS: Readonly<Record<Section, string>> = {
  goal: "First request",
  rule: "Standing instructions",
  fact: "Decisions and facts (later ones win)",
  done: "Done",
  open: "Open when last mentioned",
  error: "Errors with no later success",
  files: "Files",
  command: "Commands",
  turn: "Turns",
  last: "Last exchange",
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

  private readonly goal: number | undefined;
  /** Where the last exchange begins. */
  private readonly since: number;

  constructor(digest: Digest) {
    const { request, reply } = lastExchange(digest);
    const { entries, goal } = digest;
    this.goal = goal;
    this.since = request ?? reply ?? Infinity;
    this.root = commonFolder(entries.filter((entry) => isFile(entry) && entry.text.startsWith("/")));
  }

  heading(section: Section): string {
    return `## ${HEADINGS[section]}${section === "files" && this.root ? ` (… stands for ${this.root})` : ""}`;
  }

  place(entry: Entry): Place {
    const { id, kind, by, text, part } = entry;
    if (kind === "changed" || kind === "read") {
      const path = this.root && text.startsWith(`${this.root}/`) ? `…${text.slice(this.root.length)}` : text;
      const folder = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
      const lead = `${kind === "read" ? "Read" : "Changed"}${folder && ` in ${folder}`}: `;
      return { section: "files", line: lead, lead, text: `${path.slice(folder.length)} (#${id})` };
    }
    if (kind === "located") {
      const colon = text.lastIndexOf(": ") + 2;
      const lead = text.slice(0, colon);
      return { section: "files", line: lead, lead, text: text.slice(colon) };
    }
    const section = isGoal(entry, this.goal) ? "goal" : kind === "turn" && id >= this.since ? "last" : kind;
    const isImplied = section === "goal" || section === "rule" || (kind !== "turn" && part === undefined);
    const line = by === "tool" ? `${id} ${text}` : `${id} ${section}`;
    return { section, line, lead: isImplied ? "" : SPEAKERS[by], text };
  }

  /** The entries under their headings, in the order of the conversation, each line with its source. */
  format(entries: readonly Entry[], names: readonly string[]): string {
    const sections = new Map(Object.keys(HEADINGS).map((section) => [section, new Map<string, Printed>()]));
    const rank = ({ kind }: Entry) => ["located", "read"].indexOf(kind);
    for (const entry of entries.toSorted((a, b) => rank(a) - rank(b) || inOrder(a, b))) {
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

/** What stands between two entries on one line. */
export function separator(before: Entry, entry: Entry): string {
  if (entry.kind === "located" && entry.id !== before.id) return ` (#${before.id}), `;
  if (isFile(entry) || entry.kind === "located") return ", ";
  if (before.part === undefined || entry.part === undefined) return "; ";
  if (entry.part > before.part + 1) return " … ";
  return /[.!?:,;。！？：\]]$/.test(before.text) ? " " : "; ";
}

/** The folder whose abbreviation saves the most, going by the files likeliest to be printed. */
function commonFolder(files: readonly Entry[]): string {
  const savings = new Map<string, number>();
  const parents = new Set<string>();
  let best = { folder: "", saving: 0 };
  for (const { text, weight } of files.toSorted((a, b) => b.weight - a.weight)) {
    const parent = text.slice(0, text.lastIndexOf("/") + 1);
    if (parents.has(parent)) continue;
    parents.add(parent);
    for (let end = parent.indexOf("/", 16); end > 0; end = parent.indexOf("/", end + 1)) {
      const folder = parent.slice(0, end);
      // The heading spells the folder out, so its first use saves nothing.
      const saving = savings.has(folder) ? (savings.get(folder) ?? 0) + folder.length * weight : 0;
      savings.set(folder, saving);
      if (saving > best.saving) best = { folder, saving };
    }
  }
  return best.folder;
}
