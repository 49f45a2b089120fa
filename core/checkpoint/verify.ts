import * as E from "fp-ts/Either";
import { addTo } from "../add-to.js";
import type { ChainProblem, Checkpoint } from "../ports/checkpoint.js";
import { sha256Of } from "../transcript/fingerprint.js";
import { heightAfter, type Link, type Manifest, readManifest } from "./blocks.js";
import { readWording } from "./wording.js";

/** A manifest that verified, with the content of each of its parts that did. */
export interface Verified {
  readonly id: string;
  readonly manifest: Manifest;
  readonly texts: readonly (string | undefined)[];
}

const FAULTS = {
  BLOCK_MISSING: "is not in the sink",
  BLOCK_ALTERED: "does not match its recorded hash",
  BLOCK_INVALID: "is not a checkpoint block of this owner and chain",
  HEAD_BEHIND: "was confirmed, but the head does not lead to it",
} as const;

export const fault = (code: keyof typeof FAULTS, kind: string, block: string): ChainProblem => ({
  code,
  block,
  message: `The ${kind} ${JSON.stringify(block)} ${FAULTS[code]}.`,
});

/** The content that the sink gave for `link`, if it is what was written. */
export function verifyBlock(kind: string, link: Link, content: string | undefined): E.Either<ChainProblem, string> {
  if (content === undefined) return E.left(fault("BLOCK_MISSING", kind, link.id));
  return sha256Of(content) === link.sha256 ? E.right(content) : E.left(fault("BLOCK_ALTERED", kind, link.id));
}

export const verifyManifest = (link: Link, content: string | undefined, owner: string) =>
  E.flatMap(verifyBlock("manifest", link, content), (intact) =>
    E.fromOption(() => fault("BLOCK_INVALID", "manifest", link.id))(readManifest(intact, owner)),
  );

/** Joins manifests into checkpoints, oldest first. */
export function checkpointsOf(manifests: readonly Verified[]): Checkpoint[] {
  const groups = new Map<string, Verified[]>();
  const heightOf = ({ manifest }: Verified) => heightAfter(manifest.previous);
  for (const verified of manifests.toSorted((a, b) => heightOf(a) - heightOf(b))) {
    const name = `${verified.manifest.wording} ${verified.manifest.session}`;
    addTo(groups, name, verified);
  }
  return [...groups.values()].map((group) => ({
    sessionId: group[0]?.manifest.session ?? "",
    manifests: group.map(({ id }) => id),
    parts: [...new Set(group.flatMap(({ manifest }) => manifest.parts.map(({ id }) => id)))],
    messages: readWording(intactStart(group)),
  }));
}

function intactStart(group: readonly Verified[]): string {
  const start: string[] = [];
  for (const { manifest, texts } of group) {
    if (manifest.offset !== start.length) continue;
    for (const text of texts) {
      if (text === undefined) return start.join("");
      start.push(text);
    }
  }
  return start.join("");
}
