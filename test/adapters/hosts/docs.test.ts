import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test.each(["fetch", "own-loop", "ai-sdk", "langchain", "openai-agents"])(
  "docs/hosts/%s.md shows the example that is run",
  (name) => {
    expect(readFileSync(`docs/hosts/${name}.md`, "utf8")).toContain(readFileSync(`examples/hosts/${name}.mjs`, "utf8"));
  },
);
