import type { Report } from "../report.js";
import type { Target } from "./target.js";

const REFERENCE = /(?<=\()#(\d{1,15})(?=\))/g;
/** The lines of a summary's frame also name spans of messages, and nodes. */
const FRAME_LINE = /^(?:\[Summary of messages |Archive: node )/;
const FRAME_REFERENCE = /#(\d{1,15})|node (\d{1,15})/g;

export interface Piece {
  readonly text: string;
  readonly target?: Target;
}

export const isFrameLine = (line: string): boolean => FRAME_LINE.test(line) || line === "[End of summary]";

/** Cuts a line of a summary at its references to what the report holds. */
export function splitReferences(line: string, { messages, nodes }: Pick<Report, "messages" | "nodes">): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: text, 1: message, 2: node, index } of line.matchAll(
    isFrameLine(line) ? FRAME_REFERENCE : REFERENCE,
  )) {
    const id = Number(message ?? node);
    if (!(message ? messages : nodes)[id - 1]) continue;
    pieces.push({ text: line.slice(done, index) }, { text, target: { kind: message ? "message" : "node", id } });
    done = index + text.length;
  }
  return [...pieces, { text: line.slice(done) }];
}
