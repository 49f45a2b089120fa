import * as E from "fp-ts/Either";
import * as O from "fp-ts/Option";
import * as t from "io-ts";
import type { SessionKey } from "../ports/store.js";
import { type Problem, problem } from "../problem.js";
import { hashText } from "../transcript/fingerprint.js";
import { parseJson } from "../transcript/json.js";
import { utf8Length } from "./split-parts.js";

// Manifests and heads are stored as JSON: add fields, never change their meaning.

const link = t.type({ id: t.string, sha256: t.string });

/** A manifest's height is one more than the greatest it follows, so heights put a chain in order even across gaps. */
const manifestLink = t.type({ ...link.props, height: t.number });

const manifest = t.type({
  format: t.literal("tidemark-manifest/1"),
  /** A hash of the owner. */
  owner: t.string,
  session: t.string,
  /** The hash of the checkpoint's whole wording, and how many of its parts earlier manifests list. */
  wording: t.string,
  offset: t.number,
  parts: t.readonlyArray(link),
  /** None at the start of a chain; several where writers did not see each other. */
  previous: t.readonlyArray(manifestLink),
});

const head = t.type({
  format: t.literal("tidemark-head/1"),
  /** A hash of the owner and the root session. */
  chain: t.string,
  /** The manifests that no other links to. */
  latest: t.readonlyArray(manifestLink),
});

/** A block's id, and the SHA-256 of its content as UTF-8. */
export type Link = t.TypeOf<typeof link>;
export type ManifestLink = t.TypeOf<typeof manifestLink>;
export type Manifest = t.TypeOf<typeof manifest>;
export type Head = t.TypeOf<typeof head>;

export const heightAfter = (previous: readonly ManifestLink[]): number =>
  previous.reduce((most, { height }) => Math.max(most, height), 0) + 1;

const ownerHash = (owner: string): string => hashText(JSON.stringify(owner));

const keyHash = ({ owner, id }: SessionKey, ...more: unknown[]): string =>
  hashText(JSON.stringify([owner, id, ...more]));

/** The readable piece is for people. The hash, of the whole key, is what keeps titles apart. */
const title = (what: string, key: SessionKey, ...more: unknown[]): string =>
  `Checkpoint ${what} ${key.id.slice(0, 48).replace(/[^\w.-]/g, "_")} ${keyHash(key, ...more)}`;

export const headTitle = (root: SessionKey): string => title("head", root);

export const manifestTitle = (key: SessionKey, content: string): string => title("manifest", key, content);

export const partTitle = (key: SessionKey, wording: string, index: number, partHash: string): string =>
  title(`part ${index + 1}`, key, wording, index, partHash);

export const headContent = (root: SessionKey, latest: readonly ManifestLink[]): string =>
  JSON.stringify({ format: "tidemark-head/1", chain: keyHash(root), latest } satisfies Head);

/** The head in `content`, if that is the head of this root. */
export const readHead = (content: string, root: SessionKey): O.Option<Head> =>
  O.filter((found: Head) => found.chain === keyHash(root))(O.fromEither(head.decode(parseJson(content))));

/** The manifest in `content`, if that is a manifest of this owner. */
export const readManifest = (content: string, owner: string): O.Option<Manifest> =>
  O.filter((found: Manifest) => found.owner === ownerHash(owner))(O.fromEither(manifest.decode(parseJson(content))));

const MOST_LISTED_PARTS = 200;

/** A manifest for the parts from `offset` on: for as many of them as fit, which `end` tells. */
export function nextManifest(
  key: SessionKey,
  { wording, offset, parts, previous }: Pick<Manifest, "wording" | "offset" | "parts" | "previous">,
  maxBytes = Infinity,
): E.Either<Problem, { readonly content: string; readonly end: number }> {
  for (let count = Math.min(MOST_LISTED_PARTS, parts.length - offset); count > 0; count >>= 1) {
    const content = JSON.stringify({
      format: "tidemark-manifest/1",
      owner: ownerHash(key.owner),
      session: key.id,
      wording,
      offset,
      parts: parts.slice(offset, offset + count),
      previous,
    } satisfies Manifest);
    if (utf8Length(content) <= maxBytes) return E.right({ content, end: offset + count });
  }
  return E.left(problem("CHECKPOINT_FAILED", `no manifest fits the sink's limit of ${maxBytes} bytes`));
}

/** The number of the row that stands for a title in the engine's store: 48 bits of its hash. */
export const rowOf = (title: string): number => Number.parseInt(hashText(title).slice(0, 12), 16);
