import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/e2e/**", "**/node_modules/**"],
    setupFiles: ["test/support/seed.ts"],
    maxWorkers: "100%",
    testTimeout: 60_000,
    server: { deps: { inline: ["fp-ts", "io-ts"] } },
  },
});
