import { mapStrings, parseJson } from "./transcript/json.js";

export const SECRET_KINDS = ["private_key", "api_key", "bearer_token", "password_assignment"] as const;

export type SecretKind = (typeof SECRET_KINDS)[number];

// Each pattern's first group is kept and the rest of its match is the secret. All run in linear time: each starts at a
// fixed word, and each open-ended run either ends the match or is bounded. Quotes may be escaped, as in JSON arguments.
// A run is spelt x{8}x*, because x{8,} keeps a place on the engine's stack for each character, and overflows it.

/** Between a name and its value: `=`, `:` and the like, in code, prose and Markdown. */
const OPERATOR = String.raw`[\]*]{0,2}[ \t]{0,4}(?::=|=>|: ?\w{1,20} =|[:=：]\*{0,2})[ \t]{0,4}`;
const ASSIGN = String.raw`\\{0,3}["']?${OPERATOR}`;
/** The same with no operator: a Dockerfile's `ENV`, a call's next argument, the `value` under a `name` in YAML. */
const SPACED = String.raw`(?:(?<=\bENV \w{1,60}) |(?<=\(\\{0,3}["']\w{1,60})\\{0,3}["'], ?(?=\\{0,3}["'])|(?:\r?\n|\\n) {1,40}value: )`;
const NOT_A_SECRET = String.raw`(?!\[REDACTED|\$[{(]|\$[A-Z_]+\b(?![^\s"'\\])|<\w+>|process\.env|os\.environ|(?:string|str|null|none|true|false|undefined)\b(?![^\s,;)\]}|]))`;
/** An unquoted value that is source code or a message: a call, a variable named for what it holds, a field's rule. */
const NOT_CODE = String.raw`(?!\w{1,20} =|(?<=[ \t])[a-z_][\w.]{0,60}[([]|[a-z_.]{0,40}password(?![^\s,;)])|(?:required|optional)\b(?![^\s\x60.,]))`;
const KEY = String.raw`(?=[\w+/=.-]{0,40}\d|[\w+/=-]{24})[\w+/=.-]{8}[\w+/=.-]*`;
const PASSWORD_NAME = "(?:password|(?<!/)passwd|passphrase|passwort|[_;-]pwd|_pass|密[码碼]|パスワード)";
const KEY_NAME =
  "(?:(?:api|access|secret|account)[_ -]?key|ai_key|[_-]secret|\\bsecret|(?:access|auth|api|refresh|bot|session)[_-]?token|_token)";

/** The value of a command's flag: `--name value`, also as `--db-name` and in a list of arguments. */
const flagged = (name: string, value: string): RegExp =>
  new RegExp(
    String.raw`((?<![\w-])--(?:[a-z]{1,20}-){0,3}(?:${name})(?:=|[ \t]{1,4}|\\{0,3}["'], ?(?=\\{0,3}["']))\\{0,3}["']?)${NOT_A_SECRET}${value}`,
    "gi",
  );

const PATTERNS: Readonly<Record<SecretKind, readonly RegExp[]>> = {
  // A key that was cut off is masked as far as it looks like one.
  private_key: [
    /()-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?= {0,8}(?:[\r\n]|\\{1,3}[nr]|[\w+/]{16}|Proc-Type))(?:[\w+/=\s:,]|\\{1,3}[nr/]|-(?!-)){0,20000}(?:-----END [A-Z ]{0,40}-----)?/g,
  ],
  api_key: [
    /(^|[^\w-]|\\n|[\d[]m)(?:sk-(?=[\w-]{0,80}[\dA-Z])[\w-]{16}[\w-]*|[sr]k_(?:live|test)_\w{12}\w*|gh[pousr]_\w{20}\w*|github_pat_\w{20}\w*|glpat-[\w-]{16}[\w-]*|xox[abeprs]-[\w-]{10}[\w-]*|(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30}[\w-]*|(?:hf|npm|gsk)_[A-Za-z\d]{30}[A-Za-z\d]*)/g,
    new RegExp(String.raw`(${KEY_NAME}${ASSIGN}\\{0,3}["']?)${NOT_A_SECRET}${KEY}`, "gi"),
    new RegExp(String.raw`(${KEY_NAME}${SPACED}\\{0,3}["']?)${NOT_A_SECRET}(?=[\w+/=.-]{0,40}\d)${KEY}`, "gi"),
    flagged("api-?key|access-key|secret-key|secret|token", `(?!-)${KEY}`),
  ],
  bearer_token: [
    /(\bBearer[ \t]{1,4}|\bAuthorization\\?["']?:[ \t]?\\?["']?(?:Basic|Token)[ \t]{1,4})(?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=-]{8}[\w.~+/=-]*/gi,
    /(^|[^\w-]|\\n|[\d[]m)eyJ[\w-]{8,4000}\.eyJ[\w-]{8,8000}\.[\w-]*/g,
  ],
  password_assignment: [
    new RegExp(String.raw`(${PASSWORD_NAME}${ASSIGN}\\{0,3}")${NOT_A_SECRET}[^"\\\n]+`, "gi"),
    new RegExp(String.raw`(${PASSWORD_NAME}${ASSIGN}')${NOT_A_SECRET}[^'"\\\n]+`, "gi"),
    // Unquoted, and not right after a quoted name: there it would be a JSON number or structure.
    new RegExp(String.raw`(${PASSWORD_NAME}${OPERATOR})${NOT_A_SECRET}${NOT_CODE}[^\s"'\\=>[{*][^\s"'\\]{2,}`, "gi"),
    flagged(
      "password|passwd|passphrase|pass",
      String.raw`(?:(?<=["'])[^\s"'\\[][^"'\\\n]{0,200}(?=\\{0,3}["'])|(?!(?:flag|option|argument|parameter)\b)[^\s"'\\<>|&;[-][^\s"'\\]{2,})`,
    ),
    new RegExp(String.raw`(${PASSWORD_NAME}${SPACED}\\{0,3}["']?)${NOT_A_SECRET}[^\s"'\\[][^\s"'\\]{2,}`, "gi"),
    /(\b(?:password is|passwort (?:ist|lautet)|login \S{1,80} password):? )(?=[^\s"'\\]{0,40}\d)[^\s"'\\[][^\s"'\\]{3,}/gi,
    /(密[码碼]是 ?|パスワードは ?)(?=[!-~]{0,40}\d)[A-Za-z\d][!#-&(-[\]-~]{3,}/g,
    /(\b(?:with (?:encrypted )?password|identified by) ')[^'"\\\n[]{1,200}(?=')/gi,
    new RegExp(
      String.raw`( -p(?<=\bmysql[^\n|;&]{3,200})| (?:-u|--user) (?<=\bcurl [^\n|;&]{3,200})\\{0,3}["']?[^\s:"'\\]{1,80}:)${NOT_A_SECRET}[^\s"'\\[][^\s"'\\]{2,}`,
      "g",
    ),
    /(:\/\/[^\s:/@"'\\]{0,100}:)[^\s/@"'\\[][^\s/"'\\]{0,200}(?=@)/g,
    /(<password>)[^<"\\[]{1,200}(?=<)/gi,
  ],
};

/** Every pattern of a kind needs one of its cues, so most texts are cleared in a single pass. */
const CUES: Readonly<Record<SecretKind, RegExp>> = {
  private_key: /PRIVATE KEY/,
  api_key: /key|secret|token|sk-|[sr]k_|gh[pousr]_|github_pat|glpat|xox|AKIA|ASIA|AIza|hf_|npm_/i,
  bearer_token: /bearer|authorization|eyJ/i,
  password_assignment: /pass(?!ed|ing|es)|pwd|mysql|curl |identified by|:\/\/[^\s/]{0,310}@|密[码碼]|パスワード/i,
};
const ANY_CUE = new RegExp(SECRET_KINDS.map((kind) => CUES[kind].source).join("|"), "i");

const NAMES: Partial<Record<SecretKind, RegExp>> = {
  api_key: new RegExp(`${KEY_NAME}$`, "i"),
  password_assignment: new RegExp(`${PASSWORD_NAME}$`, "i"),
};

const mask = (kind: SecretKind): string => `[REDACTED:${kind}]`;

/** Replaces secrets with `[REDACTED:kind]`. Masking twice changes nothing more. */
export function maskSecrets(text: string, kinds: readonly SecretKind[] = SECRET_KINDS): string {
  if (!ANY_CUE.test(text)) return text;
  let masked = text;
  for (const kind of SECRET_KINDS.filter((known) => kinds.includes(known) && CUES[known].test(text))) {
    for (const pattern of PATTERNS[kind]) masked = masked.replace(pattern, `$1${mask(kind)}`);
  }
  return masked;
}

/** A password may be given as a number. */
export const maskNumber = (name: string, value: number, kinds: readonly SecretKind[]): number | string =>
  kinds.includes("password_assignment") && value > 999 && NAMES.password_assignment?.test(name)
    ? mask("password_assignment")
    : value;

/**
 * Like `maskSecrets`, for the value of the field `name`: all of it is a secret if the name says so.
 * JSON text, such as a call's arguments, is masked field by field, so that it still parses.
 */
export function maskField(name: string, value: string, kinds: readonly SecretKind[]): string {
  const kind = value && kinds.find((known) => NAMES[known]?.test(name));
  if (kind) return mask(kind);
  const parsed = /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
  if (parsed === undefined) return maskSecrets(value, kinds);
  const masked = JSON.stringify(
    mapStrings(parsed, (text, key) => maskField(key, text, kinds)),
    (key, item: unknown) => (typeof item === "number" ? maskNumber(key, item, kinds) : item),
  );
  return masked === JSON.stringify(parsed) ? value : masked;
}
