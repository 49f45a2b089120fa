import type { Skipped } from "../../adapters/formats/recorded/recording.js";

export const figure = (number: number): string => number.toLocaleString("en-US");

export const count = (number: number, noun: string): string => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** To the minute, in UTC. */
export const minute = (at: number): string => new Date(at).toISOString().replace(/T(\d\d:\d\d).*/, " $1");

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** As it can be pasted into a shell. */
export const asArgument = (text: string): string =>
  /^[\w./:@+][\w./:@+-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

export function columns(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const line = (row: readonly string[]) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ");
  return cells.map((row) => line(row).trimEnd()).join("\n");
}

export const skippedLine = ({ reason, count: times, first }: Skipped): string =>
  `Skipped ${reason}: ${times === 1 ? oneLine(first) : `${figure(times)}, the first at ${oneLine(first)}`}`;

const MOST_LISTED = 8;

export const someOf = (items: readonly string[]): string =>
  items.slice(0, MOST_LISTED).join(", ") +
  (items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : "");
