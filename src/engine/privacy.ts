import type { Settings } from "../../adapters/config/schema/index.js";
import { messageOf, TidemarkError } from "../../adapters/tidemark-error.js";
import type { Edit, Format } from "../../core/ports/format.js";
import { showValue } from "../../core/problem.js";
import { maskField, maskNumber, maskSecrets, type SecretKind } from "../../core/secrets.js";
import { isFields, keyOfItem } from "../../core/transcript/json.js";
import { textOf } from "../../core/transcript/message.js";

/** What the user's settings keep out of the archive. */
export interface Privacy {
  /** Whether a stored message can differ from the one that the host gave. */
  readonly alters: boolean;
  /** Any data without the secrets that are to be redacted. A message's identity is taken from this. */
  redact(data: unknown): unknown;
  /** What is stored for a redacted message: itself, or a placeholder if it is to be ignored. */
  admit(data: unknown, format: Format): unknown;
  /** Whether a session may write to the archive, only read from it, or neither. */
  accessOf(id: string, platform: string | undefined): "write" | "read" | "none";
}

/** What stands in the archive for each text of an ignored message. */
export const PLACEHOLDER = "[ignored]";
const BLANK_OUT: Edit = {
  text: () => PLACEHOLDER,
  result: () => PLACEHOLDER,
  input: () => "{}",
  media: PLACEHOLDER,
  dropReasoning: true,
};

export async function privacyFor(settings: Settings): Promise<Privacy> {
  const { redact, ignoreMessages } = settings;
  const [isIgnoredText, isIgnored, isReadOnly] = await Promise.all([
    textMatcher(ignoreMessages),
    sessionMatcher(settings.ignoreSessions),
    sessionMatcher(settings.readOnlySessions),
  ]);
  return {
    alters: redact.length + ignoreMessages.length > 0,
    redact: (data) => (redact.length > 0 ? withoutSecrets(data, redact) : data),
    admit(data, format) {
      if (ignoreMessages.length === 0) return data;
      const message = format.decode(data);
      return "parts" in message && isIgnoredText(textOf(message)) ? format.rewrite(data, BLANK_OUT) : data;
    },
    accessOf(id, platform) {
      const names = platform ? [id, platform, `${platform}:${id}`] : [id];
      return names.some(isIgnored) ? "none" : names.some(isReadOnly) ? "read" : "write";
    },
  };
}

/** Inline media and signatures: a chance match in them would only corrupt them. */
const isEncoded = (text: string): boolean =>
  text.length > 1_000 && /^(?:data:[^,]{0,100},)?[A-Za-z\d+/]+={0,2}$/.test(text);

function withoutSecrets(value: unknown, kinds: readonly SecretKind[], name = ""): unknown {
  if (typeof value === "string")
    return isEncoded(value) && !/secret|key/i.test(name) ? value : maskField(name, value, kinds);
  if (typeof value === "number") return maskNumber(name, value, kinds);
  if (Array.isArray(value))
    return value.map((item, index) => withoutSecrets(item, kinds, keyOfItem(value, index, name)));
  if (value instanceof URL) return new URL(maskSecrets(value.href, kinds));
  if (!isFields(value) || Object.prototype.toString.call(value) !== "[object Object]") return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withoutSecrets(field, kinds, key)]));
}

// The two libraries below are loaded only for those who set patterns.

async function textMatcher(patterns: readonly string[]): Promise<(text: string) => boolean> {
  if (patterns.length === 0) return () => false;
  const { RE2JS } = await import("re2js");
  const compiled = patterns.map((pattern) => {
    try {
      return RE2JS.compile(pattern);
    } catch (error) {
      throw new TidemarkError(
        "INVALID_OPTION",
        `ignoreMessages: ${showValue(pattern)} is not an RE2 pattern (${messageOf(error)}).`,
      );
    }
  });
  return (text) => compiled.some((pattern) => pattern.matcher(text).find());
}

/** `*` stops at a colon and `**` does not, wherever it stands. */
async function sessionMatcher(globs: readonly string[]): Promise<(name: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  const asPath = (name: string) => name.replaceAll("/", "\u2215").replaceAll(":", "/");
  const patterns = globs.map((glob) => asPath(glob).replace(/\*{2,}/g, "{*,*/**/*}"));
  const matches = picomatch(patterns, { dot: true, nonegate: true, noextglob: true });
  return (name) => matches(asPath(name));
}
