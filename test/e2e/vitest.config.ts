import { existsSync, readdirSync } from "node:fs";
import { defineConfig } from "vitest/config";

// These tests use the built package. A folder with a package.json of its own installs and runs by itself.
const folders = readdirSync("test/e2e", { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !existsSync(`test/e2e/${entry.name}/package.json`))
  .map((entry) => entry.name);

export default defineConfig({
  test: {
    root: ".",
    include: folders.map((folder) => `test/e2e/${folder}/**/*.test.ts`),
    testTimeout: 600_000,
    hookTimeout: 600_000,
    server: { deps: { inline: ["fp-ts", "io-ts"] } },
  },
});
