import { type Ranges, showSpan, toIds, toRanges } from "../transcript/ranges.js";
import type { ManifestLink } from "./blocks.js";
import type { PartSize } from "./split-parts.js";

/**
 * What the engine remembers of one checkpoint: a `checkpoint` row of its session. Whatever shapes a block is noted here
 * before the block is sent, so a retry sends the same bytes under the same title. Add fields, never change their meaning.
 */
export interface Progress extends PartSize {
  readonly id: number;
  /** A hash that stands for the sink. */
  readonly sink: string;
  readonly messages: Ranges;
  /** The confirmed manifests, each with the number of parts listed up to its end. */
  readonly manifests: readonly (ManifestLink & { readonly previous: readonly ManifestLink[]; readonly end: number })[];
  /** What the manifest that is on its way links to. */
  readonly linking?: readonly ManifestLink[] | undefined;
  /** Set once every part is listed in a confirmed manifest: the ids of the parts, if they are few. */
  readonly parts?: readonly string[] | undefined;
  /** Set once a head that leads here is confirmed. */
  readonly head?: { readonly id: string; readonly title: string } | undefined;
}

/** The most manifests, and the most parts, that a summary names. The head leads to the rest. */
export const MOST_NAMED = 3;

/** The messages of `covers` that no checkpoint holds. */
export function unwritten(covers: Ranges, written: readonly Progress[]): Ranges {
  const held = new Set(written.flatMap(({ messages }) => toIds(messages)));
  return toRanges(toIds(covers).filter((id) => !held.has(id)));
}

/** The manifests that no other is known to link to, among those remembered and those that the sink's head names. */
export function latestOf(remembered: readonly Progress[], named: readonly ManifestLink[]): ManifestLink[] {
  const manifests = remembered.flatMap((progress) => progress.manifests);
  const linked = new Set(manifests.flatMap(({ previous }) => previous.map(({ id }) => id)));
  const links = new Map([...named, ...manifests].map(({ id, sha256, height }) => [id, { id, sha256, height }]));
  return [...links.values()].filter(({ id }) => !linked.has(id)).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The line for a summary: it names the checkpoints of what is leaving or, if there are none, the last before them. */
export function checkpointLines(
  written: readonly Progress[],
  { leaving, covers }: { readonly leaving: readonly number[]; readonly covers: Ranges },
): string[] {
  const holding = (ids: ReadonlySet<number>) =>
    written.filter(({ messages }) => toIds(messages).some((id) => ids.has(id)));
  const fresh = holding(new Set(leaving)).slice(-MOST_NAMED);
  const named = fresh.length > 0 ? fresh : holding(new Set(toIds(covers))).slice(-1);
  const head = written.at(-1)?.head;
  if (!head || named.length === 0) return [];

  const parts = named.flatMap((progress) => progress.parts ?? []);
  const ids = [
    `head ${head.id}`,
    ...named.flatMap(({ manifests }) => manifests.slice(-1)).map(({ id }) => `manifest ${id}`),
    ...(parts.length <= MOST_NAMED ? parts : []).map((id) => `part ${id}`),
  ];
  return [`Checkpoint of ${showSpan(named.flatMap(({ messages }) => messages))}: ${ids.join(", ")}`];
}
