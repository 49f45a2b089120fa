import { createHash } from "node:crypto";

const repeated = (unit) => (chars) => unit.repeat(Math.ceil(chars / unit.length));
const noise = (encoding) => (chars) => createHash("shake256", { outputLength: chars }).digest(encoding).slice(0, chars);
const inTurn = (makers) => (chars) => makers.map((make) => make(Math.ceil(chars / makers.length))).join(" ");

const RUNS = [..."a7 \t.-_/\\\"'`([{<#*=:数\u0301😀", "aB", "a.", "a/", "a-", "a ", ". ", "../", "\\u0041"];
const NEAR_SECRETS = [
  ...[
    "sk-",
    " sk-a",
    "password",
    "password=",
    'password: "',
    "password is ",
    "api_key=",
    "_token ",
    "--password",
    "--a-",
  ],
  ...["Bearer ", "Authorization: ", " eyJaaaaaaaa", "://a:", "-----BEGIN ", "-----BEGIN PRIVATE KEY-----"],
];
const NEAR_STATEMENTS = [
  "never ",
  "I will ",
  "error: ",
  "at f (",
  "git commit -m ",
  "a && ",
  "<<EOF ",
  "(#1",
  "```",
  "- [ ] ",
];
const STARTS = [
  "sk-1",
  "password=",
  'password="',
  "api_key=1",
  "--token ",
  "Bearer ",
  "https://",
  "Error: ",
  '{"a":"',
  "<a",
];

const named = (units, make) => Object.fromEntries(units.map((unit) => [JSON.stringify(unit), make(unit)]));

/** Texts that are hard on patterns, by name. Each is a function of its length. */
export const LINES = {
  base64: noise("base64"),
  hex: noise("hex"),
  prose: repeated("The deploy of api/server.ts failed, so we must never use port 8080 again. "),
  ...named([...RUNS, ...NEAR_SECRETS, ...NEAR_STATEMENTS], repeated),
  ...Object.fromEntries(STARTS.map((start) => [`${start}aaa`, (chars) => start + "a".repeat(chars)])),
};

export const TEXTS = {
  ...LINES,
  ...named(["\n", "a\n", " \n", "\r\n# "], repeated),
  "wrapped base64": (chars) => noise("base64")(chars).replace(/.{76}/g, "$&\n"),
};

export const ALL_IN_ONE = inTurn(Object.values(LINES));
