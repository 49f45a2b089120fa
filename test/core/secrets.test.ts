import fc from "fast-check";
import { expect, test } from "vitest";
import { maskField, maskSecrets, SECRET_KINDS } from "../../core/secrets.js";

const key = `sk-${"a1B2".repeat(6)}`;
const pem = ["-----BEGIN RSA PRIVATE", "KEY-----\nQUJD\nREVG\n-----END RSA PRIVATE", "KEY-----"].join(" ");

const SECRETS = [
  [`use ${key} please`, "use [REDACTED:api_key] please"],
  ["export QUAY_API_KEY=k9f8e7d6c5b4", "export QUAY_API_KEY=[REDACTED:api_key]"],
  ['{"client_secret": "k9f8e7d6c5b4"}', '{"client_secret": "[REDACTED:api_key]"}'],
  ["curl -H 'Authorization: Bearer ab12.cd34-ef56'", "curl -H 'Authorization: Bearer [REDACTED:bearer_token]'"],
  ["password=tiller77 user=ann", "password=[REDACTED:password_assignment] user=ann"],
  ['DB_PASSWORD="two words"', 'DB_PASSWORD="[REDACTED:password_assignment]"'],
  ["mysql --password tiller -h db", "mysql --password [REDACTED:password_assignment] -h db"],
  ['login --db-password "two words" --yes', 'login --db-password "[REDACTED:password_assignment]" --yes'],
  ["quay --api-key k9f8e7d6c5b4 up", "quay --api-key [REDACTED:api_key] up"],
  ["quay --token=k9f8e7d6c5b4", "quay --token=[REDACTED:api_key]"],
  ["Das Passwort lautet anker2024", "Das Passwort lautet [REDACTED:password_assignment]"],
  ["postgres://ann:tiller77@db/quay", "postgres://ann:[REDACTED:password_assignment]@db/quay"],
  [`\x1b[1;32m${key}\x1b[0m`, "\x1b[1;32m[REDACTED:api_key]\x1b[0m"],
  ['env["QUAY_API_KEY"] = "k9f8e7d6c5b4"', 'env["QUAY_API_KEY"] = "[REDACTED:api_key]"'],
  ["API key: k9f8e7d6c5b4", "API key: [REDACTED:api_key]"],
  ["config['password'] = 'tiller'", "config['password'] = '[REDACTED:password_assignment]'"],
  ['password: str = "tiller"', 'password: str = "[REDACTED:password_assignment]"'],
  ["**Password:** tiller", "**Password:** [REDACTED:password_assignment]"],
  ["**Password**: tiller", "**Password**: [REDACTED:password_assignment]"],
  ["The password is: tiller77", "The password is: [REDACTED:password_assignment]"],
  ["<password>tiller</password>", "<password>[REDACTED:password_assignment]</password>"],
  ["密码：tiller77", "密码：[REDACTED:password_assignment]"],
  ["run(['--password', 'tiller'])", "run(['--password', '[REDACTED:password_assignment]'])"],
  ["postgres://ann:til@ler77@db/quay", "postgres://ann:[REDACTED:password_assignment]@db/quay"],
  ...[
    "mysql -u ann -p% quay",
    "curl -s -u ann:% https://quay.test",
    "Server=db;Pwd=%",
    "define('DB_PASSWORD', '%');",
    "- name: DB_PASSWORD\n  value: %",
    "CREATE USER ann WITH PASSWORD '%';",
    "ENV DB_PASSWORD %",
    "machine quay.test login ann password %",
    "数据库密码是%。",
  ].map((form) => [form.replace("%", "tiller77"), form.replace("%", "[REDACTED:password_assignment]")]),
  ["ENV API_KEY k9f8e7d6c5b4", "ENV API_KEY [REDACTED:api_key]"],
  ["AccountKey=k9f8e7d6c5b4==;", "AccountKey=[REDACTED:api_key];"],
  [`before\n${pem}\nafter`, "before\n[REDACTED:private_key]\nafter"],
];

test.each(SECRETS)("masks %j", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
  expect(JSON.parse(maskSecrets(JSON.stringify({ text })))).toEqual({ text: masked });
});

test.each([
  "the task-manager-for-harbour-cranes package",
  "max_token: 4096",
  "password: string;",
  "password: str = None",
  "api_key = process.env.QUAY_KEY_2",
  "PASSWORD=$QUAY_PASSWORD",
  "docker login --password-stdin registry",
  "psql --password --host db",
  "quay --password $QUAY_PASSWORD --api-key <key> --max-tokens 12345678",
  "the bearer of bad news",
  'password = request.form["password"]',
  "self.password = password",
  "password: z.string().min(8)",
  "password: Optional[str]",
  "login(password=db_password)",
  "Password: required",
  "grep: /etc/passwd: Permission denied",
  "use the --password flag",
  "mysql -u ann -p quay",
  "fields = ['password', 'email']",
  ["It starts with -----BEGIN RSA PRIVATE", "KEY----- and is due on 5 May."].join(" "),
  "https://example.com:8443/a@b",
])("leaves %j alone", (text) => expect(maskSecrets(text)).toBe(text));

test.each(["sk-", "sk_live_", "rk_test_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "hf_", "npm_", "gsk_"])(
  "masks a key that starts with %s and has no name before it",
  (prefix) => expect(maskSecrets(`use ${prefix}${"a1B2".repeat(9)}`)).toBe("use [REDACTED:api_key]"),
);

test("masks cloud keys, signed claims and basic credentials", () => {
  const claims = ["eyJ", "eyJ", ""].map((start) => `${start}a1B2a1B2`).join(".");
  const texts = [
    `AKIA${"Q7".repeat(8)}`,
    `ASIA${"Q7".repeat(8)}`,
    claims,
    "Authorization: Basic YW5uOnRpbGxlcjc3",
    "db_pwd=tiller77",
  ];
  for (const text of texts) expect(maskSecrets(text)).toMatch(/\[REDACTED:\w+\]$/);
});

test("masks only the kinds asked for, and whole fields by their name", () => {
  expect(maskSecrets(`${key} password=tiller77`, ["api_key"])).toBe("[REDACTED:api_key] password=tiller77");
  expect(maskField("db_password", "anything at all", ["password_assignment"])).toBe("[REDACTED:password_assignment]");
  expect(maskField("db_password", "anything at all", ["api_key"])).toBe("anything at all");
});

test("masks a password that is a number", () => {
  expect(maskField("arguments", '{"password":12345678,"port":5432}', SECRET_KINDS)).toBe(
    '{"password":"[REDACTED:password_assignment]","port":5432}',
  );
});

test("masks the value after a flag in a list of arguments", () => {
  const masked = maskField("arguments", '{"argv":["login","--password","tiller","--user","ann"]}', SECRET_KINDS);
  expect(JSON.parse(masked).argv).toEqual(["login", "--password", "[REDACTED:password_assignment]", "--user", "ann"]);
});

test("masking is idempotent, and JSON stays JSON", () => {
  const piece = fc.constantFrom(
    ...SECRETS.map(([text]) => text),
    "password",
    "api_key",
    "=",
    ":",
    '"',
    "'",
    "\\",
    " ",
    "\n",
    "x9y8z7w6v5",
  );
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, text, (a, b) => {
      expect(maskSecrets(maskSecrets(a))).toBe(maskSecrets(a));
      const masked = JSON.parse(
        maskField("arguments", JSON.stringify({ password: `x${a}`, list: [`x${b}`] }), SECRET_KINDS),
      );
      expect(masked).toEqual({ password: "[REDACTED:password_assignment]", list: [maskSecrets(`x${b}`)] });
    }),
    { numRuns: 2_000 },
  );
});

test.each(["sk-1", "ghp_", "api_key=1", "--token ", "Bearer "])("masks a run of 10 MB after %j", (start) => {
  expect(maskSecrets(start + "a".repeat(10_000_000)).length).toBeLessThan(40);
});
